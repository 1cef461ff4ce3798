// The first touch of a page from the system costs more than most of the work done in it, and each
// image or fold asks for the same few sizes. So a thread keeps the last blocks that it freed.
#include "blocks.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>

#include "mercer/core/memory.h"
#include "mercer/core/parallel.h"
#include "mercer/system/system.h"

namespace mercer {
namespace {

constexpr size_t cache_line = 64, kept_from = 64UZ << 10, mapped_from = 8UZ << 20;

void* new_block(size_t bytes) {
  if (bytes >= mapped_from) {
    if (void* pages = system::allocate_pages(bytes)) return pages;
    throw std::bad_alloc();
  }
  // Aligned operator new fragments the heap when each image asks for the same few sizes, so we
  // align by hand and keep the offset in the byte before.
  auto* block = static_cast<unsigned char*>(::operator new(bytes + cache_line));
  const size_t offset = cache_line - reinterpret_cast<uintptr_t>(block) % cache_line;
  block[offset - 1] = static_cast<unsigned char>(offset);
  return block + offset;
}

void delete_block(void* block, size_t bytes) {
  if (bytes >= mapped_from) return system::free_pages(block, bytes);
  auto* aligned = static_cast<unsigned char*>(block);
  ::operator delete(aligned - aligned[-1]);
}

/// Sixteen sizes to each doubling, so that blocks of nearly one size serve each other.
size_t standard_size(size_t bytes) { return round_up(bytes, std::bit_floor(bytes) / 16); }

std::atomic<size_t> all_spare_bytes = 0;
/// Other objects of a thread may be freed after its spares.
thread_local bool thread_is_ending = false;

class Spares {
 public:
  Spares() = default;
  Spares(const Spares&) = delete;
  Spares& operator=(const Spares&) = delete;
  ~Spares() {
    while (count_ > 0) drop_oldest();
    thread_is_ending = true;
  }

  void* take(size_t bytes) {
    for (size_t i = count_; i-- > 0;) {
      if (spares_[i].bytes == bytes) return remove(i).block;
    }
    return nullptr;
  }

  void keep(void* block, size_t bytes) {
    const size_t room = std::min<size_t>(memory_budget() / 32, 256'000'000);
    if (bytes > room) return delete_block(block, bytes);
    if (count_ == spares_.size()) drop_oldest();
    spares_[count_++] = {block, bytes};
    all_spare_bytes += bytes;
    while (count_ > 0 && all_spare_bytes > room) drop_oldest();
  }

 private:
  struct Spare {
    void* block;
    size_t bytes;
  };

  Spare remove(size_t i) {
    const Spare spare = spares_[i];
    std::shift_left(spares_.data() + i, spares_.data() + count_--, 1);
    all_spare_bytes -= spare.bytes;
    return spare;
  }
  void drop_oldest() {
    const auto [block, bytes] = remove(0);
    delete_block(block, bytes);
  }

  std::array<Spare, 64> spares_{};
  size_t count_ = 0;
};

thread_local Spares spares;

}  // namespace

void* obtain_block(size_t bytes) {
  if (bytes < kept_from) return new_block(bytes);
  void* spare = thread_is_ending ? nullptr : spares.take(standard_size(bytes));
  return spare != nullptr ? spare : new_block(standard_size(bytes));
}

void return_block(void* block, size_t bytes) noexcept {
  if (bytes < kept_from) return delete_block(block, bytes);
  if (thread_is_ending) return delete_block(block, standard_size(bytes));
  spares.keep(block, standard_size(bytes));
}

}  // namespace mercer
