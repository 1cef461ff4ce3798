// What the stages of one run share.
#pragma once

#include <map>
#include <thread>

#include "mercer/classifiers/svm.h"
#include "mercer/pipeline/cache.h"

namespace mercer {

/// Wall-clock time by stage. Stages stream into one another, so time is charged to the innermost
/// stage that the driving thread is in; the other threads do the same work meanwhile.
class Timings {
 public:
  class Scope {
   public:
    Scope(Timings& timings, const std::string& stage);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Timings* timings_ = nullptr;
    double* outer_ = nullptr;
  };

  [[nodiscard]] const std::map<std::string, double>& seconds() const { return seconds_; }

 private:
  double* switch_to(double* account);

  std::thread::id driver_ = std::this_thread::get_id();
  std::map<std::string, double> seconds_;
  double* account_ = nullptr;
  Stopwatch since_switch_;
};

/// Training rows on their first two kernel principal components.
struct Embedding {
  Matrix<float> points;
  Labels labels;
  std::vector<float> variances;  ///< of all the components
};

struct Context {
  uint64_t seed = 0;
  Progress progress{};
  Cache cache{};
  Timings timings{};
  std::optional<Embedding> embedding{};  ///< left by the first `kpca`

  // Set by the pipeline itself.
  bool tuning = false;         ///< recipes will share what they learn, so it is kept in memory
  bool calibrating = false;    ///< classifiers also score rows held out from a trial fit
  bool kernel_output = false;  ///< the kernel's own values are wanted, not an equivalent's
  std::map<uint64_t, Svm> warm_starts{};
};

}  // namespace mercer
