// Descriptor sets that were computed for a stage to learn from, and that it will ask for again.
#pragma once

#include <map>

#include "mercer/data/descriptor_set.h"
#include "mercer/pipeline/cache.h"

namespace mercer {

/// Threads may share it.
class HeldSets {
 public:
  /// Holds a copy if that is quicker than computing the set again, and there is room.
  void offer(size_t i, const DescriptorSet& set, double seconds_to_compute) {
    constexpr double bytes_per_second = 5e8;  // into pages that are new to the process
    const size_t bytes = set.values.flat().size_bytes();
    if (bytes > bytes_per_second * seconds_to_compute) return;
    const std::lock_guard lock(mutex_);
    if (bytes > room_) return;
    if (sets_.try_emplace(i, set, seconds_to_compute).second) room_ -= bytes;
  }

  std::optional<DescriptorSet> take(size_t i) {
    const std::lock_guard lock(mutex_);
    auto held = sets_.extract(i);
    if (!held) return std::nullopt;
    auto& [set, seconds] = held.mapped();
    room_ += set.values.flat().size_bytes();
    Effort::add_earlier_work(seconds);
    return std::move(set);
  }

 private:
  std::mutex mutex_;
  std::map<size_t, std::pair<DescriptorSet, double>> sets_;  ///< with the seconds that each took
  size_t room_ = std::min<size_t>(memory_budget() / 64, 250'000'000);
};

}  // namespace mercer
