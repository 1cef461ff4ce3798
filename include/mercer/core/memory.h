// The memory budget. All matrices and images together never take more than the budget and 16 MB.
// Freed ones are kept for reuse, up to a thirty-second of the budget or 256 MB.
#pragma once

#include <cstddef>
#include <new>
#include <string_view>
#include <vector>

#include "mercer/core/error.h"

namespace mercer {

using std::size_t;

/// 0 restores the default: three quarters of what the machine and its limits allow.
void set_memory_budget(size_t bytes);
size_t memory_budget();
/// The budget less what is in use. Results must not depend on it, only how they are reached.
size_t memory_left();

struct OverBudget : InputError {
  OverBudget(std::string_view what, double wanted, const std::string& remedy = "");
};

struct TooManyRows : OverBudget {
  TooManyRows(std::string_view what, double wanted, size_t count, size_t most);

  std::string task;
  double bytes;
  size_t rows, rows_that_fit;
};

/// Refuses `rows` rows of `row_bytes` each if there is no room, saying how many would fit.
void require_rows_fit(size_t rows, size_t row_bytes, std::string_view what);
/// The same for `copies` float matrices of `rows` x `rows`, of which `held` exist already.
void require_square_fits(size_t rows, size_t copies, std::string_view what, size_t held = 0);

/// Aligned for vector loads, and on huge pages when large. Throws OverBudget.
void* allocate_aligned(size_t bytes);
void free_aligned(void* storage, size_t bytes) noexcept;

}  // namespace mercer
