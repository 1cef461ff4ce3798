#include "mercer/descriptors/patches.h"

#include "mercer/linalg/product.h"

namespace mercer {

DescriptorSet pixel_grid(const Image& image) {
  auto grid =
      DescriptorSet::uninitialized(WindowGrid(image.shape(), 1, 1, "a pixel"), image.channels());
  copy<float>(transposed(View(image.flat().data(), image.channels(), image.shape().area())),
              grid.values);
  grid.reflection = [channels = image.channels()] {
    return Reflection::of_signs(std::vector<float>(channels, 1));
  };
  return grid;
}

DescriptorSet cut_patches(const DescriptorSet& grid, size_t size, size_t step) {
  const size_t width = grid.grid_columns, depth = grid.dimension();
  require(width > 0, "patches are cut from images or from descriptors on a single grid");
  const WindowGrid windows({grid.size() / width, width, 1}, size, step, "one patch");
  require(size * width * depth <= UINT32_MAX, "the grid is too wide for such patches");
  std::vector<uint32_t> starts;
  for (size_t j = 0; j < windows.across.count; ++j) {
    for (size_t y = 0; y < size; ++y)
      starts.push_back((y * width + windows.across.start(j)) * depth);
  }
  auto patches = DescriptorSet::uninitialized(windows, size * size * depth);
  for (size_t i = 0; i < windows.down.count; ++i) {
    simd::routines().copy_runs(&patches.values(i * windows.across.count, 0),
                               &grid.values(windows.down.start(i) * width, 0), starts.data(), 1,
                               starts.size(), size * depth);
  }
  if (grid.reflection)
    patches.reflection = [size, cell = grid.reflection] {
      return Reflection::of_grid(size, cell());
    };
  return patches;
}

void normalize_contrast(Matrix<float>& patches, double floor) {
  const simd::Routines& routines = simd::routines();
  const size_t length = patches.cols();
  const float level = simd::largest_magnitude(patches.flat());
  for (size_t t = 0; t < patches.rows(); ++t) {
    float* patch = patches.row(t).data();
    routines.floats.affine(patch, 1, patch, -routines.floats.sum(patch, length) / length, length);
  }
  const double typical = simd::norm(patches.flat()) / std::sqrt(patches.rows());
  // The second term hides the rounding error of a constant image's mean.
  routines.normalize_rows(patches.data(), patches.rows(), length, true,
                          static_cast<float>(floor * typical + 1e-3 * level), nullptr);
}

}  // namespace mercer
