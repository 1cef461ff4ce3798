// What the two methods of linear_svm.h work on.
#pragma once

#include "dual_variables.h"
#include "mercer/classifiers/linear_svm.h"
#include "mercer/simd/simd.h"

namespace mercer {

/// The rows z = (x - origin, B). The bias makes up for an origin amid the rows, which shortens
/// them, and is itself B times the last weight. Each thread needs its own copy.
class LiftedRows {
 public:
  LiftedRows(Vectors x, std::vector<float> origin, float lift);

  [[nodiscard]] size_t size() const { return x_.size(); }
  [[nodiscard]] size_t width() const { return z_.size(); }
  [[nodiscard]] const std::vector<float>& origin() const { return origin_; }
  /// B
  [[nodiscard]] double lift() const { return z_.back(); }

  /// Valid until the next call.
  std::span<const float> operator[](size_t i) {
    if (stored_) return stored_->row(i);
    simd::routines().offsets(z_.data(), 0, x_.row(i, scratch_).data(), 0, 1, origin_.size(),
                             origin_.data(), false);
    return z_;
  }

 private:
  Vectors x_;
  std::vector<float> origin_, z_;
  SharedMatrix stored_;  ///< if the rows are so short that making one costs more than using it
  Matrix<float> scratch_;
};

struct LinearProblem {
  LiftedRows z;
  const std::vector<double>& y;
  Variables dual;
  std::vector<double> v;  ///< f(x) = v . z
  size_t iterations = 0;
};

/// Goes on from the problem's coefficients and weights. Returns whether it converged.
bool finish_by_newton(LinearProblem& problem, const SmoOptions& options, const Progress& progress);

}  // namespace mercer
