// Blocks of orientation histograms on a regular grid: the common core of HOG and dense SIFT.
//
// A pixel votes with its gradient's length for the two orientation bins nearest to the gradient's
// direction, and for the four cells nearest to the pixel, in proportion to closeness. The spatial
// part is a triangular filter, so it is applied once to the whole image, not once per block.
#pragma once

#include "mercer/data/descriptor_set.h"
#include "mercer/data/filters.h"

namespace mercer {

struct BlockLayout {
  size_t cell;     ///< a cell's side, in pixels
  size_t cells;    ///< a block's side, in cells
  size_t step;     ///< between blocks, in pixels
  size_t bins;     ///< bin b is centred on b / bins of the range of directions
  bool is_signed;  ///< the range is a whole turn, not half of one
};

/// A descriptor holds its cells row by row; a cell holds the bins of each plane in turn.
DescriptorSet orientation_blocks(std::span<const Gradients> planes, const BlockLayout& layout);

std::vector<Gradients> channel_gradients(const Image& image);

enum class BlockNorm {
  l2,          ///< v / sqrt(|v|^2 + floor^2)
  l2_clipped,  ///< l2, then values cut at 0.2, then unit length
  l1,          ///< v / (sum v + floor)
  root,        ///< the square root of l1 (Arandjelovic and Zisserman, 2012)
  none,
};

/// The floor keeps the noise of flat regions from being magnified.
void normalize_blocks(Matrix<float>& blocks, BlockNorm norm, double floor = 1e-7);

}  // namespace mercer
