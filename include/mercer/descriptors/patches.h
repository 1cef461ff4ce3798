// Square patches of an image, or of any grid of descriptors.
#pragma once

#include "mercer/data/descriptor_set.h"

namespace mercer {

/// One descriptor per pixel, holding its channels.
DescriptorSet pixel_grid(const Image& image);

/// Each size x size window's descriptors, row by row and end to end.
DescriptorSet cut_patches(const DescriptorSet& grid, size_t size, size_t step);

/// Subtracts each patch's mean and divides by its length (Coates, Lee and Ng, 2011). `floor` times
/// the mean length of all the patches is added in quadrature, so that flat ones stay small.
void normalize_contrast(Matrix<float>& patches, double floor);

}  // namespace mercer
