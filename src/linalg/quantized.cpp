#include "mercer/linalg/quantized.h"

#include <numeric>

#include "mercer/linalg/product.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

constexpr uint32_t zero_level = 64;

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

Matrix<float> QuantizedMatrix::restored(size_t begin, size_t end) const {
  auto x = Matrix<float>::uninitialized(end - begin, cols_);
  for_each_row(x.rows(), cols_, [&](size_t i) {
    std::transform(bytes(begin + i).data(), bytes(begin + i).data() + cols_, x.row(i).data(),
                   [scale = scales_[begin + i]](int q) {
                     return scale * static_cast<float>(q - int{zero_level});
                   });
  });
  return x;
}

QuantizedMatrix QuantizedMatrix::picked(const Indices& rows) const {
  QuantizedMatrix part;
  part.cols_ = cols_;
  part.scales_ = pick(scales_, rows);
  part.words_ = pick_rows(words_, rows);
  return part;
}

// sum (p - 64)(q - 64) = sum pq - offset(p) - offset(q), all modulo 2^32.
Matrix<float> QuantizedMatrix::gram() const {
  const size_t n = rows();
  std::vector<uint32_t> offsets(n);
  for_each_row(n, cols_, [&](size_t i) {
    const auto q = bytes(i);
    offsets[i] = zero_level * (std::accumulate(q.begin(), q.end(), 0U) - zero_level / 2 * q.size());
  });
  auto sums = Matrix<uint32_t>::uninitialized(n, n);
  sum_terms<uint32_t>(simd::blocks<uint32_t>().product, words_, transposed(words_), sums,
                      {.upper_only = true});
  auto dots = Matrix<float>::uninitialized(n, n);
  for_each_row(n, n, [&](size_t i) {
    for (size_t j = i; j < n; ++j) {
      const auto exact = static_cast<int32_t>(sums(i, j) - offsets[i] - offsets[j]);
      dots(i, j) = static_cast<float>(exact) * (scales_[i] * scales_[j]);
    }
  });
  mirror_upper<float>(dots);
  return dots;
}

}  // namespace mercer
