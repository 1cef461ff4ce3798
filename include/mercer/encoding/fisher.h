// Fisher vectors (Sanchez, Perronnin, Mensink and Verbeek, "Image classification with the Fisher
// vector: theory and practice", 2013).
//
//   const FisherEncoder encode(fit_mixture(sample), {});
//   const Matrix<float> vector = Normalization{}(encode(descriptors, {.grid = 2}));
//
// The vector is the gradient of the descriptors' mean log-likelihood under a Gaussian mixture,
// scaled by the Fisher information. With posteriors q and u = (x - mu_k) / sigma_k, component k
// gives
//
//   mean:      mean of q u / sqrt(w_k)
//   variance:  mean of q (u^2 - 1) / sqrt(2 w_k)
//   weight:    mean of (q - w_k) / sqrt(w_k)
#pragma once

#include "mercer/clustering/mixture.h"
#include "mercer/encoding/pooling.h"

namespace mercer {

struct FisherOptions {
  bool weights = true;     ///< include the weight terms
  bool variances = true;   ///< include the variance terms
  double temperature = 1;  ///< divides the log-posteriors: above 1, descriptors are shared out more
  double threshold = 1e-4;  ///< smaller posteriors count as zero
};

/// Threads may share it.
class FisherEncoder {
 public:
  FisherEncoder() = default;
  FisherEncoder(GaussianMixture mixture, const FisherOptions& options);

  [[nodiscard]] const GaussianMixture& mixture() const { return mixture_; }

  /// A row per cell: each component's mean and variance terms, then all the weight terms. An empty
  /// cell gives zeros.
  Matrix<float> operator()(const DescriptorSet& set, const Pooling& pooling = {}) const;

 private:
  GaussianMixture mixture_;
  FisherOptions options_;
  Matrix<float> means_;       ///< about the mixture's origin
  Matrix<float> precisions_;  ///< 1 / sigma
};

/// Under a mixture that is its own mirror image, the mirror image's vector has the same terms: each
/// component's are its twin's, reflected, in the opposite cell. So the sum of the two vectors
/// repeats itself. From an image's vector, this gives the first half of that sum.
Matrix<float> with_mirror_image(const Matrix<float>& vector, const Reflection& reflect,
                                const FisherOptions& options, const Pooling& pooling = {});

}  // namespace mercer
