// Results that are worth keeping: in memory within a run, and on disk between runs.
//
// A key is a hash of everything that the result depends on. Entries are checksummed archives,
// written whole and renamed into place, so runs may share the folder and be killed at any time.
#pragma once

#include <atomic>
#include <list>

#include "mercer/core/hash.h"
#include "mercer/core/progress.h"
#include "mercer/io/archive.h"

namespace mercer {

template <class... Parts>
uint64_t key_of(const Parts&... parts) {
  return hash_of((text(parts, '\n') + ...));
}

/// What a result would cost a later run: its time, and that of the work done earlier that it uses.
class Effort {
 public:
  /// It counts for all efforts under way, which at worst keeps too much.
  static void add_earlier_work(double seconds) {
    earlier() += static_cast<uint64_t>(1e6 * seconds);
  }
  [[nodiscard]] double seconds() const { return watch_.seconds() + 1e-6 * (earlier() - start_); }

 private:
  static std::atomic<uint64_t>& earlier() {
    static std::atomic<uint64_t> microseconds = 0;
    return microseconds;
  }

  Stopwatch watch_;
  uint64_t start_ = earlier();
};

/// Where a result may be kept.
struct Keep {
  bool in_memory = false;
  bool on_disk = true;  ///< if computing it took longer than reading it would
};

/// For one thread at a time.
class Cache {
 public:
  static constexpr size_t default_capacity = 5'000'000'000;
  /// `mercer` in $XDG_CACHE_HOME, or in the system's folder for caches; empty if there is neither.
  static Path default_folder();

  /// An empty folder keeps nothing on disk. Past the capacity, the entries used longest ago go.
  /// A result goes to disk if it took `patience` times as long as a read would.
  explicit Cache(Path folder = {}, size_t capacity = default_capacity, double patience = 1)
      : folder_(std::move(folder)), capacity_(capacity), patience_(patience) {}

  /// The kept result, or compute(). `label` names the entry in listings.
  template <class Compute, class T = std::invoke_result_t<Compute>>
  std::shared_ptr<const T> remember(uint64_t key, const std::string& label, Keep keep,
                                    const Compute& compute) {
    if (auto kept = std::static_pointer_cast<const T>(held(key))) return kept;
    const auto result = std::make_shared<T>();
    const Transfer transfer = [&](Archive& archive) { archive(*result); };
    if (!keep.on_disk || !load(key, label, transfer)) {
      const Effort effort;
      *result = compute();
      if (keep.on_disk) store(key, label, transfer, effort.seconds());
    }
    if (keep.in_memory) hold(key, result, size_of(transfer));
    return result;
  }

  /// Memory takes up to a quarter of the budget. This lets go of what has not been used since the
  /// last call.
  void release_unused();

  struct Entry {
    Path path;
    std::string label;
    size_t bytes;
    std::filesystem::file_time_type used;
  };
  /// On disk, the most recently used first.
  [[nodiscard]] std::vector<Entry> entries() const;
  /// Removes entries from disk until they total at most `bytes`.
  void shrink_to(size_t bytes) const;

 private:
  std::shared_ptr<const void> held(uint64_t key);
  void hold(uint64_t key, std::shared_ptr<const void> value, size_t bytes);
  static size_t size_of(const Transfer& transfer);
  [[nodiscard]] Path path_of(uint64_t key, const std::string& label) const;
  [[nodiscard]] bool load(uint64_t key, const std::string& label, const Transfer& transfer) const;
  void store(uint64_t key, const std::string& label, const Transfer& transfer,
             double seconds) const;

  struct Held {
    uint64_t key;
    std::shared_ptr<const void> value;
    size_t bytes;
    bool used = true;
  };

  Path folder_;
  size_t capacity_;
  double patience_;
  std::list<Held> held_;  ///< the most recently used first
};

}  // namespace mercer
