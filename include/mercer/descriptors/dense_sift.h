// Upright SIFT descriptors on a regular grid, with a flat window (Bosch, Zisserman and Munoz,
// "Image classification using random forests and ferns", 2007). Colour descriptors join those of
// the three planes (van de Sande, Gevers and Snoek, 2010).
#pragma once

#include "mercer/descriptors/orientation_blocks.h"

namespace mercer {

struct DenseSiftOptions {
  size_t cell = 3;   ///< a cell's side, in pixels
  size_t cells = 4;  ///< a descriptor's side, in cells
  size_t step = 2;   ///< between descriptors, in pixels
  size_t bins = 8;
  size_t scales = 1;  ///< each further scale shrinks the image by sqrt 2, while a descriptor fits
  Colour colour = Colour::grey;
  BlockNorm norm = BlockNorm::root;
  double floor = 0;  ///< the norm's floor, as a share of the image's mean block sum
};

DescriptorSet dense_sift(Image image, const DenseSiftOptions& options = {});

}  // namespace mercer
