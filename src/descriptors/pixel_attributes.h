// What each pixel contributes to a kernel descriptor. An attribute takes few values once rounded,
// so its features come from tables.
#pragma once

#include "kronecker_basis.h"
#include "mercer/descriptors/kernel_descriptors.h"

namespace mercer {

struct AttributeMap {
  Matrix<float> weights;
  /// Each pixel's row in the first table or, for three colours, its rows in the other three, whose
  /// product is its features.
  std::vector<Matrix<uint32_t>> entries;
};

AttributeMap pixel_attributes(const Image& image, PixelAttribute type);

struct AttributeBasis {
  explicit AttributeBasis(PixelAttribute type);

  std::vector<BasisAxis> axes;
  size_t size = 1;  ///< the number of features
  std::vector<Matrix<float>> tables;
};

}  // namespace mercer
