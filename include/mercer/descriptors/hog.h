// Histograms of oriented gradients (Dalal and Triggs, "Histograms of oriented gradients for human
// detection", 2005): overlapping blocks of cells, each block normalised on its own.
//
//   const DescriptorSet blocks = hog(image);  // 27 blocks of 36 values for a 32x32x3 image
#pragma once

#include "mercer/descriptors/orientation_blocks.h"

namespace mercer {

enum class HogChannels {
  each,       ///< separate blocks for each channel
  strongest,  ///< each pixel votes with the channel whose gradient is longest
};

struct HogOptions {
  size_t cell = 8;   ///< a cell's side, in pixels
  size_t block = 2;  ///< a block's side, in cells
  size_t step = 0;   ///< between blocks, in pixels; 0 means one cell
  size_t bins = 9;
  bool is_signed = false;  ///< tell opposite directions apart
  BlockNorm norm = BlockNorm::l2;
  HogChannels channels = HogChannels::each;
};

/// Refuses an image smaller than one block.
DescriptorSet hog(const Image& image, const HogOptions& options = {});

}  // namespace mercer
