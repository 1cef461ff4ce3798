#include "mercer/descriptors/dense_sift.h"

#include "mercer/data/geometry.h"
#include "mercer/simd/simd.h"

namespace mercer {

DescriptorSet dense_sift(Image image, const DenseSiftOptions& options) {
  image = in_colour(std::move(image), options.colour);
  const BlockLayout layout{options.cell, options.cells, options.step, options.bins, true};
  DescriptorSet set = orientation_blocks(channel_gradients(image), layout);
  for (size_t scale = 1; scale < options.scales; ++scale) {
    const double shrink = std::pow(0.5, scale / 2.0);
    const size_t height = std::lround(image.height() * shrink),
                 width = std::lround(image.width() * shrink);
    if (std::min(height, width) < options.cell * options.cells) break;
    set.append(orientation_blocks(channel_gradients(resize(image, height, width)), layout));
  }
  const double floor =
      options.floor == 0 ? 0 : options.floor * simd::sum(set.values.flat()) / set.size();
  normalize_blocks(set.values, options.norm, floor + 1e-7);
  return set;
}

}  // namespace mercer
