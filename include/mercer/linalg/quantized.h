// Rows kept to seven bits a value: a quarter of the memory, and products up to four times faster.
//
// A row x is stored as s (q - 64) with s = max|x| / 63 and q a byte. The rounding errors of a long
// row average out in a dot product, which is then exact in integers.
#pragma once

#include <vector>

#include "mercer/core/random.h"
#include "mercer/linalg/matrix.h"

namespace mercer {

class QuantizedMatrix {
 public:
  /// Longer rows could overflow the integer sums.
  static constexpr size_t widest = 500'000;

  QuantizedMatrix() = default;
  /// For a caller that sets every row.
  QuantizedMatrix(size_t rows, size_t cols);
  explicit QuantizedMatrix(ConstView<float> x);

  /// Threads may set different rows at once.
  void set_row(size_t i, std::span<const float> x);

  [[nodiscard]] size_t rows() const { return words_.rows(); }
  [[nodiscard]] size_t cols() const { return cols_; }
  /// Rows [begin, end) as floats.
  [[nodiscard]] Matrix<float> restored(size_t begin, size_t end) const;
  [[nodiscard]] QuantizedMatrix picked(const Indices& rows) const;
  /// The dot products of each row with each of `other`'s; with itself, in half the time.
  [[nodiscard]] Matrix<float> dots(const QuantizedMatrix& other) const;
  [[nodiscard]] std::vector<float> squared_norms() const;
  /// v X, and v X^T, for a few rows v that keep their full precision.
  [[nodiscard]] Matrix<float> combinations(ConstView<float> v) const;
  [[nodiscard]] Matrix<float> projections(ConstView<float> v) const;

  void fields(auto& archive) {
    archive(cols_, scales_, words_);
    require(scales_.size() == rows() && cols_ <= 4 * words_.cols(), "inconsistent quantized rows");
  }

 private:
  [[nodiscard]] std::span<const uint8_t> bytes(size_t row) const;
  /// The block with that corner, of at most that size.
  [[nodiscard]] Matrix<float> restored_block(size_t top, size_t left, size_t height,
                                             size_t width) const;

  [[nodiscard]] std::vector<uint32_t> offsets() const;

  size_t cols_ = 0;
  std::vector<float> scales_;
  Matrix<uint32_t> words_;
};

inline QuantizedMatrix pick_rows(const QuantizedMatrix& x, const Indices& rows) {
  return x.picked(rows);
}

}  // namespace mercer
