// A generated stand-in for the challenge's data.
#pragma once

#include "mercer/data/image.h"
#include "mercer/data/labels.h"

namespace mercer {

struct LabelledImages {
  ImageSet images;
  Labels labels;
};

/// 32x32 colour images of ten figures (disc, ring, square, ...), which vary in place, size, angle
/// and colour, on a cluttered and noisy ground. Image i has class i % 10.
LabelledImages synthetic_images(size_t count, uint64_t seed);

}  // namespace mercer
