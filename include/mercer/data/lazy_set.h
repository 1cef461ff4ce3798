// A sequence whose items are computed on request, so that they are never all in memory.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "mercer/core/random.h"

namespace mercer {

/// Cheap to copy. Threads may share it, so `make` must be safe to call from several at once.
template <class Item>
class LazySet {
 public:
  LazySet() = default;
  LazySet(size_t size, std::function<Item(size_t)> make)
      : size_(size), make_(std::make_shared<std::function<Item(size_t)>>(std::move(make))) {}
  explicit LazySet(std::vector<Item> items) : size_(items.size()) {
    make_ = std::make_shared<std::function<Item(size_t)>>(
        [kept = std::move(items)](size_t i) { return kept[i]; });
  }

  [[nodiscard]] size_t size() const { return size_; }
  Item operator[](size_t i) const { return (*make_)(i); }

  /// The set of change(item).
  template <class Change>
  [[nodiscard]] auto map(const Change& change) const {
    return LazySet<std::invoke_result_t<Change, Item>>(
        size_, [source = *this, change](size_t i) { return change(source[i]); });
  }

  [[nodiscard]] LazySet picked(const Indices& places) const {
    return {places.size(), [source = *this, places](size_t i) { return source[places[i]]; }};
  }

  /// The same set, but an item stays in memory once it is computed, while its `bytes` fit the room.
  [[nodiscard]] LazySet kept(size_t room = 0,
                             const std::function<size_t(const Item&)>& bytes = {}) const {
    const auto slots =
        std::make_shared<std::vector<std::pair<std::mutex, std::optional<Item>>>>(size_);
    const auto used = std::make_shared<std::atomic<size_t>>();
    return {size_, [source = *this, slots, used, room, bytes](size_t i) {
              auto& [mutex, item] = (*slots)[i];
              const std::lock_guard lock(mutex);
              if (item) return *item;
              Item made = source[i];
              const size_t size = bytes ? bytes(made) : 0;
              if (size <= room && used->fetch_add(size) + size <= room) item = made;
              return made;
            }};
  }

 private:
  size_t size_ = 0;
  std::shared_ptr<const std::function<Item(size_t)>> make_;
};

}  // namespace mercer
