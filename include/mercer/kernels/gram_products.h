// Products v K with a Gram matrix that is too large to store whole, for iterative solvers.
//
// A linear kernel needs only its features: v K = (v X) X^T. Any other is cut into square tiles, of
// which each above the diagonal serves its mirror image too. As many are kept as half the memory
// budget holds, and the rest are computed again for each product.
#pragma once

#include "mercer/kernels/gram.h"

namespace mercer {

class GramProducts {
 public:
  /// Tiles are rounded to 16 bits if that keeps more of them, and moves no eigenvalue by as much as
  /// `slack`.
  explicit GramProducts(const Gram& gram, double slack = 0);

  /// v K, for a few rows v.
  Matrix<float> operator()(ConstView<float> v) const;

 private:
  struct Tile {
    size_t top, left, height, width;
    float unit = 0;  ///< of its rounded values
  };

  [[nodiscard]] Matrix<float> computed(const Tile& tile) const;
  /// visit(first row, rows), for so few rows of tile t that they stay in the cache.
  void for_strips(size_t t, const std::function<void(size_t, ConstView<float>)>& visit) const;
  /// sums += v times tile t and its mirror image
  void add(size_t t, ConstView<float> v, Matrix<float>& sums) const;

  Gram gram_;
  Vectors features_;
  std::vector<Tile> tiles_;
  bool rounds_ = false;
  Matrix<float> floats_;  ///< the first tiles, one to a row, are here or in shorts_
  Matrix<int16_t> shorts_;
};

}  // namespace mercer
