#include "mercer/linalg/rows.h"

#include <atomic>

#include "mercer/linalg/product.h"

namespace mercer {
namespace {

void require_length(size_t expected, size_t found) {
  require(expected == found, "rows have ", found, " values, but ", expected, " were expected");
}

/// For sums over many rows. It depends on no thread count, and so neither do they.
size_t rows_per_share(ConstView<float> x) {
  return std::max({divide_up(x.rows(), 16), rows_per_task(x.cols()), 256UZ});
}

/// The mean over the rows of what add(sums, values, their first column) adds.
template <class Add>
std::vector<double> mean_by_column(ConstView<float> x, const Add& add) {
  constexpr size_t width = 2048;
  const size_t share = rows_per_share(x), shares = divide_up(x.rows(), share);
  std::vector<double> means(x.cols());
  parallel_ranges(x.cols(), width, [&](size_t left, size_t right) {
    std::vector<std::vector<double>> parts(shares);
    parallel_ranges(x.rows(), share, [&](size_t top, size_t bottom) {
      std::vector<double> sums(right - left);
      for (size_t i = top; i < bottom; ++i) add(sums, x.row(i).subspan(left, right - left), left);
      parts[top / share] = std::move(sums);
    });
    for (size_t j = left; j < right; ++j) {
      for (const std::vector<double>& part : parts) means[j] += part[j - left];
      means[j] /= std::max<size_t>(1, x.rows());
    }
  });
  return means;
}

}  // namespace

Matrix<float> pick_block(ConstView<float> x, const Indices& rows, const Indices& cols) {
  const std::vector<uint32_t> places(cols.begin(), cols.end());
  auto picked = Matrix<float>::uninitialized(rows.size(), cols.size());
  // The processor foresees a row that is read in order, but not one that is read in strides.
  const bool fetch_first = 4 * cols.size() > x.cols() && !std::ranges::is_sorted(cols);
  for_each_row(rows.size(), cols.size(), [&](size_t i) {
    if (fetch_first) prefetch(x.row(rows[i]));
    simd::routines().gather(picked.row(i).data(), x.row(rows[i]).data(), places.data(),
                            places.size());
  });
  return picked;
}

std::vector<float> column_means(ConstView<float> x) {
  return {std::from_range,
          mean_by_column(x, [](std::span<double> sums, std::span<const float> values, size_t) {
            simd::wide_add_scaled(sums, 1, values);
          })};
}

std::vector<double> column_variances(ConstView<float> x, std::span<const float> means) {
  require_length(means.size(), x.cols());
  return mean_by_column(x, [&](std::span<double> sums, std::span<const float> values, size_t left) {
    for (size_t j = 0; j < sums.size(); ++j)
      sums[j] += std::pow(double{values[j]} - means[left + j], 2);
  });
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
  // A small sum cannot be divided among the threads, so the rows are.
  const bool small = x.cols() <= 256;
  const size_t batch = small ? 256 : 2048, share = small ? rows_per_share(x) : x.rows() + 1;
  std::vector<Matrix<float>> sums(x.rows() / share + 1);
  parallel_for(sums.size(), [&](size_t k) {
    sums[k] = Matrix<float>(x.cols(), x.cols());
    const size_t last = std::min(x.rows(), (k + 1) * share);
    for (size_t begin = k * share; begin < last; begin += batch) {
      const Matrix<float> rows = centred(x.row_range(begin, std::min(last, begin + batch)), origin);
      const Matrix<float> columns = to_matrix(transposed(rows));
      multiply(columns, rows, sums[k], {.accumulate = true, .upper_only = true});
    }
  });
  for (size_t k = 1; k < sums.size(); ++k) simd::add_scaled(sums[0].flat(), 1, sums[k].flat());
  mirror_upper<float>(sums[0]);
  return std::move(sums[0]);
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
