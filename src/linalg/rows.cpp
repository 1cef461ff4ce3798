#include "mercer/linalg/rows.h"

#include <atomic>

#include "mercer/linalg/product.h"

namespace mercer {
namespace {

void require_length(size_t expected, size_t found) {
  require(expected == found, "rows have ", found, " values, but ", expected, " were expected");
}

}  // namespace

Matrix<float> pick_block(ConstView<float> x, const Indices& rows, const Indices& cols) {
  const std::vector<uint32_t> places(cols.begin(), cols.end());
  auto picked = Matrix<float>::uninitialized(rows.size(), cols.size());
  for_each_row(rows.size(), cols.size(), [&](size_t i) {
    simd::routines().gather(picked.row(i).data(), x.row(rows[i]).data(), places.data(),
                            places.size());
  });
  return picked;
}

std::vector<float> column_means(ConstView<float> x) {
  std::vector<float> means(x.cols());
  if (x.rows() == 0) return means;
  parallel_ranges(x.cols(), 2048, [&](size_t begin, size_t end) {
    std::vector<double> sums(end - begin);
    for (size_t i = 0; i < x.rows(); ++i) {
      for (size_t j = begin; j < end; ++j) sums[j - begin] += x(i, j);
    }
    for (size_t j = begin; j < end; ++j) means[j] = static_cast<float>(sums[j - begin] / x.rows());
  });
  return means;
}

std::vector<float> dominant_offset(ConstView<float> x) {
  if (x.rows() == 0) return {};
  const size_t step = divide_up(x.rows(), 32);
  const ConstView<float> spaced(x.data(), divide_up(x.rows(), step), x.cols(), step * x.stride());
  std::vector<float> mean = column_means(spaced);
  const float spread = simd::sum(squared_row_norms(centred(spaced, mean))) / spaced.rows();
  if (simd::dot(mean, mean) <= 30 * spread) mean.clear();
  return mean;
}

void add_to_rows(View<float> x, float factor, std::span<const float> offset) {
  require_length(offset.size(), x.cols());
  for_each_row(x.rows(), x.cols(), [&](size_t i) { simd::add_scaled(x.row(i), factor, offset); });
}

Matrix<float> centred(ConstView<float> x, std::span<const float> origin) {
  require_length(origin.size(), x.cols());
  auto shifted = Matrix<float>::uninitialized(x.rows(), x.cols());
  parallel_ranges(x.rows(), rows_per_task(x.cols()), [&](size_t begin, size_t end) {
    simd::routines().offsets(shifted.row(begin).data(), x.cols(), x.row(begin).data(), x.stride(),
                             end - begin, x.cols(), origin.data(), false);
  });
  return shifted;
}

Matrix<float> scatter(ConstView<float> x, std::span<const float> origin) {
  constexpr size_t batch = 2048;
  Matrix<float> sum(x.cols(), x.cols());
  for (size_t begin = 0; begin < x.rows(); begin += batch) {
    const Matrix<float> rows =
        centred(x.row_range(begin, std::min(x.rows(), begin + batch)), origin);
    const Matrix<float> columns = to_matrix(transposed(rows));
    multiply(columns, rows, sum, {.accumulate = true, .upper_only = true});
  }
  mirror_upper<float>(sum);
  return sum;
}

std::vector<float> squared_row_norms(ConstView<float> x) {
  std::vector<float> norms(x.rows());
  parallel_ranges(x.rows(), rows_per_task(x.cols()), [&](size_t begin, size_t end) {
    simd::routines().squared_norms(&norms[begin], x.row(begin).data(), x.stride(), end - begin,
                                   x.cols());
  });
  return norms;
}

void normalize_rows(View<float> x) {
  for_each_row(x.rows(), x.cols(), [&](size_t i) { simd::normalize(x.row(i)); });
}

Indices largest_in_rows(ConstView<float> x) {
  Indices columns(x.rows());
  for (size_t i = 0; i < x.rows(); ++i) {
    const auto row = x.row(i);
    columns[i] = std::max_element(row.begin(), row.end()) - row.begin();
  }
  return columns;
}

bool all_finite(ConstView<float> x) {
  std::atomic<bool> finite = true;
  for_each_row(x.rows(), x.cols(), [&](size_t i) {
    if (!std::isfinite(simd::largest_magnitude(x.row(i)))) finite = false;
  });
  return finite;
}

}  // namespace mercer
