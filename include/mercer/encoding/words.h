// Encoders built on a codebook of visual words c_k. Each returns a row per pooling cell; an empty
// cell gives zeros.
#pragma once

#include "mercer/clustering/codebook.h"
#include "mercer/encoding/pooling.h"
#include "mercer/projection/pca.h"

namespace mercer {

/// The share of descriptors nearest to each word (Csurka et al., "Visual categorization with bags
/// of keypoints", 2004).
Matrix<float> bag_of_words(const Codebook& codebook, const DescriptorSet& set,
                           const Pooling& pooling);

/// For each word, the sum of x - c_k over the descriptors nearest to it, divided by the number of
/// all descriptors (Jegou et al., "Aggregating local descriptors", 2010).
Matrix<float> vlad(const Codebook& codebook, const DescriptorSet& set, const Pooling& pooling);

/// The mean of max(0, mean_j |x - c_j| - |x - c_k|) (Coates, Lee and Ng, "An analysis of
/// single-layer networks in unsupervised feature learning", 2011).
Matrix<float> triangle_codes(const Codebook& codebook, const DescriptorSet& set,
                             const Pooling& pooling);

/// The map from x to the code that minimises |x - H code|^2 + mu |code|^2, where H's columns are
/// the words: code = (H^T H + mu I)^-1 H^T x (equations 6 and 7 of the SKDES paper). It is linear,
/// so it can follow `mean_descriptors`. mu is `penalty` times the words' mean squared length.
Projection ridge_coder(const Codebook& codebook, double penalty);

}  // namespace mercer
