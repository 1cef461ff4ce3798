// Operations on a matrix whose rows are samples.
#pragma once

#include <functional>
#include <vector>

#include "mercer/core/parallel.h"
#include "mercer/core/random.h"
#include "mercer/linalg/matrix.h"
#include "mercer/simd/simd.h"

namespace mercer {

/// Enough rows to be worth a thread's while.
constexpr size_t rows_per_task(size_t cols) { return divide_up(1UZ << 16, cols + 1); }

/// Asks for values that will soon be read.
inline void prefetch(std::span<const float> values) {
  for (size_t i = 0; i < values.size(); i += 16) __builtin_prefetch(&values[i]);
}

/// Runs task(i) for each row, in parallel when there are enough elements.
template <class Task>
void for_each_row(size_t rows, size_t cols, const Task& task) {
  parallel_ranges(rows, rows_per_task(cols), [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) task(i);
  });
}

template <class T>
Matrix<T> pick_rows(ConstView<T> x, const Indices& rows) {
  auto picked = Matrix<T>::uninitialized(rows.size(), x.cols());
  for_each_row(rows.size(), x.cols(), [&](size_t i) {
    std::copy_n(x.row(rows[i]).data(), x.cols(), picked.row(i).data());
  });
  return picked;
}

template <class T>
Matrix<T> pick_rows(const Matrix<T>& x, const Indices& rows) {
  return pick_rows(x.view(), rows);
}

/// The elements where the given rows and columns cross.
Matrix<float> pick_block(ConstView<float> x, const Indices& rows, const Indices& cols);

/// The mean row.
std::vector<float> column_means(ConstView<float> x);
/// Each column's mean squared distance from its value in `means`.
std::vector<double> column_variances(ConstView<float> x, std::span<const float> means);
/// A point amid the rows if they lie much farther from the origin than from each other, so that
/// their dot products would lose what tells them apart. Otherwise empty.
std::vector<float> dominant_offset(ConstView<float> x);
/// Adds factor * offset to every row.
void add_to_rows(View<float> x, float factor, std::span<const float> offset);
/// A copy of x with `origin` subtracted from every row.
Matrix<float> centred(ConstView<float> x, std::span<const float> origin);
/// The sum of (x - origin)(x - origin)^T over the rows, without a centred copy of all of x.
Matrix<float> scatter(ConstView<float> x, std::span<const float> origin);

std::vector<float> squared_row_norms(ConstView<float> x);
/// Scales each row to unit length; zero rows stay zero.
void normalize_rows(View<float> x);
/// The column of each row's first largest element.
Indices largest_in_rows(ConstView<float> x);
bool all_finite(ConstView<float> x);

}  // namespace mercer
