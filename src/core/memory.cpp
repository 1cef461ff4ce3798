#include "mercer/core/memory.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <memory>

#include "blocks.h"
#include "mercer/core/cgroup.h"
#include "mercer/system/system.h"

namespace mercer {
namespace {

constexpr ptrdiff_t scratch_allowance = 16'000'000;  // for what threads keep between calls

std::atomic<size_t> chosen_budget = 0;
std::atomic<ptrdiff_t> in_use = 0;

/// A thread gathers small changes, so that threads do not contend for the count at every image.
void count(ptrdiff_t bytes) {
  thread_local ptrdiff_t uncounted = 0;
  uncounted += bytes;
  if (std::abs(uncounted) > 100'000) in_use += std::exchange(uncounted, 0);
}

}  // namespace

void set_memory_budget(size_t bytes) { chosen_budget = bytes; }

size_t memory_budget() {
  static const size_t default_budget =
      std::min(system::usable_memory(), cgroup_limits().memory) / 4 * 3;
  return chosen_budget != 0 ? chosen_budget.load() : default_budget;
}

size_t memory_left() {
  const size_t used = std::max<ptrdiff_t>(in_use - scratch_allowance, 0);
  return memory_budget() - std::min(memory_budget(), used);
}

OverBudget::OverBudget(std::string_view what, double wanted, const std::string& remedy)
    : InputError(text(what, " would take ", byte_size(wanted), ", but the memory budget has ",
                      byte_size(memory_left()), " left of ", byte_size(memory_budget()), remedy,
                      " (--memory sets the budget)")) {}

TooManyRows::TooManyRows(std::string_view what, double wanted, size_t count, size_t most)
    : OverBudget(text(what, " for ", count, " rows"), wanted,
                 text("; at most ", most, " rows would fit")),
      task(what),
      bytes(wanted),
      rows(count),
      rows_that_fit(most) {}

void require_rows_fit(size_t rows, size_t row_bytes, std::string_view what) {
  const size_t most = memory_left() / std::max<size_t>(1, row_bytes);
  if (rows > most && row_bytes > 0)
    throw TooManyRows(what, static_cast<double>(rows) * row_bytes, rows, most);
}

void require_square_fits(size_t rows, size_t copies, std::string_view what, size_t held) {
  const double bytes = std::pow(rows, 2) * sizeof(float), room = memory_left() + held * bytes;
  if (copies * bytes > room)
    throw TooManyRows(what, copies * bytes, rows,
                      static_cast<size_t>(std::sqrt(room / (copies * sizeof(float)))));
}

void* allocate_aligned(size_t bytes) {
  if (bytes > memory_left())
    throw OverBudget("an array", bytes, "; try fewer rows or smaller images");
  void* storage = obtain_block(bytes);
  count(static_cast<ptrdiff_t>(bytes));
  return storage;
}

void free_aligned(void* storage, size_t bytes) noexcept {
  count(-static_cast<ptrdiff_t>(bytes));
  return_block(storage, bytes);
}

}  // namespace mercer
