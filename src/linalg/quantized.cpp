#include "mercer/linalg/quantized.h"

#include <numeric>

#include "mercer/linalg/product.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

constexpr uint32_t zero_level = 64;
// A block of this size is multiplied while it is still in the cache.
constexpr size_t restored_height = 48, restored_width = 1024;

}  // namespace

QuantizedMatrix::QuantizedMatrix(size_t rows, size_t cols)
    : cols_(cols),
      scales_(rows),
      words_(Matrix<uint32_t>::uninitialized(rows, divide_up(cols, 4))) {
  require(cols > 0 && cols <= widest, "quantize takes rows of 1 to ", widest, " values, not ",
          cols);
}

QuantizedMatrix::QuantizedMatrix(ConstView<float> x) : QuantizedMatrix(x.rows(), x.cols()) {
  for_each_row(x.rows(), cols_, [&](size_t i) { set_row(i, x.row(i)); });
}

void QuantizedMatrix::set_row(size_t i, std::span<const float> x) {
  require(x.size() == cols_, "row ", i + 1, " has ", x.size(), " values but row 1 has ", cols_);
  const float scale = scales_[i] = simd::largest_magnitude(x) / 63;
  require(std::isfinite(scale), "the features overflow; the data needs scaling");
  words_.row(i).back() = zero_level * 0x01010101;
  simd::routines().quantize(reinterpret_cast<uint8_t*>(words_.row(i).data()),
                            std::isnormal(scale) ? 1 / scale : 0, x.data(), cols_);
}

std::span<const uint8_t> QuantizedMatrix::bytes(size_t row) const {
  return {reinterpret_cast<const uint8_t*>(words_.row(row).data()), 4 * words_.cols()};
}

Matrix<float> QuantizedMatrix::restored_block(size_t top, size_t left, size_t height,
                                              size_t width) const {
  auto x =
      Matrix<float>::uninitialized(std::min(height, rows() - top), std::min(width, cols_ - left));
  for_each_row(x.rows(), x.cols(), [&](size_t i) {
    simd::routines().restore(x.row(i).data(), scales_[top + i], &bytes(top + i)[left], x.cols());
  });
  return x;
}

Matrix<float> QuantizedMatrix::restored(size_t begin, size_t end) const {
  return restored_block(begin, 0, end - begin, cols_);
}

Matrix<float> QuantizedMatrix::combinations(ConstView<float> v) const {
  require(v.cols() == rows(), "a combination of ", rows(), " rows cannot have ", v.cols(),
          " weights");
  Matrix<float> result(v.rows(), cols_);
  parallel_ranges(cols_, restored_width, [&](size_t left, size_t right) {
    for (size_t top = 0; top < rows(); top += restored_height) {
      const Matrix<float> x = restored_block(top, left, restored_height, restored_width);
      multiply(v.block(0, top, v.rows(), x.rows()), x,
               result.block(0, left, v.rows(), right - left), add_to);
    }
  });
  return result;
}

Matrix<float> QuantizedMatrix::projections(ConstView<float> v) const {
  require(v.cols() == cols_, "rows of ", cols_, " values cannot be compared with rows of ",
          v.cols());
  const Matrix<float> columns = to_matrix(transposed(v));
  Matrix<float> result(rows(), v.rows());
  parallel_ranges(rows(), restored_height, [&](size_t top, size_t bottom) {
    for (size_t left = 0; left < cols_; left += restored_width) {
      const Matrix<float> x = restored_block(top, left, restored_height, restored_width);
      multiply(x, columns.row_range(left, left + x.cols()), result.row_range(top, bottom), add_to);
    }
  });
  return to_matrix(transposed(result));
}

QuantizedMatrix QuantizedMatrix::picked(const Indices& rows) const {
  QuantizedMatrix part;
  part.cols_ = cols_;
  part.scales_ = pick(scales_, rows);
  part.words_ = pick_rows(words_, rows);
  return part;
}

std::vector<uint32_t> QuantizedMatrix::offsets() const {
  std::vector<uint32_t> all(rows());
  for_each_row(rows(), cols_, [&](size_t i) {
    const auto q = bytes(i);
    all[i] = zero_level * (std::accumulate(q.begin(), q.end(), 0U) - zero_level / 2 * q.size());
  });
  return all;
}

std::vector<float> QuantizedMatrix::squared_norms() const {
  std::vector<float> norms(rows());
  for_each_row(rows(), cols_, [&](size_t i) {
    int32_t sum = 0;
    for (const int16_t q : bytes(i))
      sum += static_cast<int16_t>(q - zero_level) * static_cast<int16_t>(q - zero_level);
    norms[i] = static_cast<float>(sum) * (scales_[i] * scales_[i]);
  });
  return norms;
}

// sum (p - 64)(q - 64) = sum pq - offset(p) - offset(q), all modulo 2^32.
Matrix<float> QuantizedMatrix::dots(const QuantizedMatrix& other) const {
  require(cols_ == other.cols_, "rows of ", cols_, " values cannot be compared with rows of ",
          other.cols_);
  const bool symmetric = this == &other;
  const std::vector<uint32_t> left = offsets(), right = symmetric ? left : other.offsets();
  auto sums = Matrix<uint32_t>::uninitialized(rows(), other.rows());
  sum_terms<uint32_t>(simd::blocks<uint32_t>().product, words_, transposed(other.words_), sums,
                      {.upper_only = symmetric});
  auto result = Matrix<float>::uninitialized(rows(), other.rows());
  for_each_row(rows(), other.rows(), [&](size_t i) {
    for (size_t j = symmetric ? i : 0; j < other.rows(); ++j) {
      const auto exact = static_cast<int32_t>(sums(i, j) - left[i] - right[j]);
      result(i, j) = static_cast<float>(exact) * (scales_[i] * other.scales_[j]);
    }
  });
  if (symmetric) mirror_upper<float>(result);
  return result;
}

}  // namespace mercer
