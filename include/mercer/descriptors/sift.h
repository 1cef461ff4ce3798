// The scale-invariant feature transform (Lowe, "Distinctive image features from scale-invariant
// keypoints", 2004).
//
//   const SiftFeatures found = sift(image);
//
// 1. Blur the image at scales sigma 2^(s / layers), and subtract neighbouring scales to get D.
// 2. Find the extrema of D(x, y, s) and move each to the extremum of a quadratic fit.
// 3. Reject those of low contrast, and those on an edge: trace(H)^2 / det(H) >= (r + 1)^2 / r.
// 4. Give a keypoint each direction whose gradient histogram is within 80% of the highest peak.
// 5. Describe it by histograms of gradients, in its own frame of position, scale and direction.
#pragma once

#include "mercer/descriptors/orientation_blocks.h"

namespace mercer {

struct SiftOptions {
  size_t layers = 3;        ///< scales in an octave
  double sigma = 1.6;       ///< the first scale
  double contrast = 0.001;  ///< the least |D| times `layers`
  double edge = 10;         ///< r, the largest ratio of principal curvatures
  size_t neighbours = 26;   ///< an extremum beats 26 neighbours, or only the 6 nearest
  size_t cells = 4;         ///< a descriptor is cells x cells histograms of 8 directions
  size_t keypoints = 0;     ///< keep only so many of the strongest; 0 keeps all
  bool upsample = true;     ///< double the image first
  BlockNorm norm = BlockNorm::l2_clipped;
};

struct Keypoint {
  float x, y;      ///< in the image's pixels, whose centres are whole numbers
  float sigma;     ///< the scale, in pixels
  float turns;     ///< the direction, from the x axis towards the y axis
  float strength;  ///< |D|
};

struct SiftFeatures {
  std::vector<Keypoint> keypoints;  ///< strongest first; there may be none
  DescriptorSet descriptors;        ///< one for each
};

SiftFeatures sift(const Image& image, const SiftOptions& options = {});

}  // namespace mercer
