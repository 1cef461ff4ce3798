// Storage for large arrays, counted against the memory budget.
#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include "mercer/core/memory.h"

namespace mercer {

/// Numbers that start uninitialised, so that the thread that fills a page is the first to touch it.
/// A std::vector would count through them all, even to construct nothing.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(size_t size)
      : data_(size == 0 ? nullptr : static_cast<T*>(allocate_aligned(size * sizeof(T)))),
        size_(size) {}
  explicit Buffer(std::span<const T> values) : Buffer(values.size()) {
    std::ranges::copy(values, data_);
  }
  Buffer(const Buffer& other) : Buffer(std::span<const T>(other.data_, other.size_)) {}
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer() {
    if (data_ != nullptr) free_aligned(data_, size_ * sizeof(T));
  }

  T* data() { return data_; }
  [[nodiscard]] const T* data() const { return data_; }
  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

 private:
  T* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace mercer
