// Steps 1 to 3 of SIFT: the pyramids and their extrema.
#pragma once

#include "mercer/descriptors/sift.h"

namespace mercer {

struct Octave {
  float pitch;                             ///< the image pixels between two of its own
  float offset;                            ///< the image coordinate of its first pixel
  std::vector<Matrix<float>> blurred;      ///< layers + 3 of them
  std::vector<Matrix<float>> differences;  ///< layers + 2
};

std::vector<Octave> scale_space(const Image& grey, const SiftOptions& options);

/// In its octave's own pixels.
struct Extremum {
  size_t octave, layer;
  float x, y, sigma, strength;
};

std::vector<Extremum> stable_extrema(const std::vector<Octave>& octaves,
                                     const SiftOptions& options);

}  // namespace mercer
