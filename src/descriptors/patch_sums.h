// The sums k_ij = sum_z w(z) f_i(z) p_j(z) over each patch of a grid, for features f of the pixels.
//
// The features p of a position are products of those of its row and its column. So the sum goes
// down the columns for a whole row of patches, and then across for each patch. A descriptor needs
// few of the sums: a feature with a small eigenvalue meets only the first position features, or
// none. Features with like needs form a band, and are summed together.
#pragma once

#include "pixel_attributes.h"

namespace mercer {

/// Threads may share it.
class PatchSums {
 public:
  /// For patches of size x size pixels. A sum is named by its place in the Kronecker product of a
  /// row's, a column's and an attribute's features.
  PatchSums(const BasisAxis& position, size_t size, const AttributeBasis& attributes,
            const Indices& wanted);

  /// The values that a patch gets.
  [[nodiscard]] size_t width() const { return width_; }
  /// Where a wanted sum lies among them.
  [[nodiscard]] const Indices& layout() const { return layout_; }

  /// Writes a row of k for each patch in this row of the grid.
  void compute(const AttributeMap& map, const WindowGrid& grid, size_t row, View<float> k) const;

 private:
  struct Band {
    size_t places;                      ///< the position features that it meets, along each axis
    size_t start;                       ///< of its sums
    std::vector<Matrix<float>> tables;  ///< its columns of the attributes' tables
  };

  Matrix<float> places_;  ///< the position features of each pixel along a side
  std::vector<Band> bands_;
  size_t width_ = 0;
  Indices layout_;
};

}  // namespace mercer
