// Blocks of memory from the system, by way of each thread's spare ones.
#pragma once

#include <cstddef>

namespace mercer {

/// Aligned for vector loads, and on huge pages when large. Throws std::bad_alloc.
void* obtain_block(std::size_t bytes);
void return_block(void* block, std::size_t bytes) noexcept;

}  // namespace mercer
