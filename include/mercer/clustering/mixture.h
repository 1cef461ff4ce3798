// Mixtures of Gaussians with diagonal covariances, p(x) = sum_k w_k N(x; mu_k, sigma_k^2), fitted
// by expectation-maximisation (Dempster, Laird and Rubin, 1977) from k-means.
//
//   const GaussianMixture mixture = fit_mixture(x, {.k = 64});
//
// log(w_k N_k(x)) is linear in z = (x, x^2), so both steps of EM are matrix products: the
// posteriors are Q = softmax(Z A + b), and the new moments are Q^T Z.
#pragma once

#include "mercer/core/progress.h"
#include "mercer/data/reflection.h"
#include "mercer/linalg/product.h"

namespace mercer {

/// Threads may share it.
class GaussianMixture {
 public:
  GaussianMixture() = default;
  GaussianMixture(std::vector<float> weights, Matrix<float> means, Matrix<float> variances);

  [[nodiscard]] size_t size() const { return means_.rows(); }
  [[nodiscard]] size_t dimension() const { return means_.cols(); }
  [[nodiscard]] const std::vector<float>& weights() const { return weights_; }
  [[nodiscard]] const Matrix<float>& means() const { return means_; }
  [[nodiscard]] const Matrix<float>& variances() const { return variances_; }
  /// The mean of the whole mixture. Powers are taken about it, which keeps them small.
  [[nodiscard]] const std::vector<float>& origin() const { return origin_; }

  struct Assignment {
    Matrix<float> powers;      ///< Z: each row's x - origin, then its squares
    Matrix<float> posteriors;  ///< Q
    double log_likelihood;     ///< summed over the rows, if the temperature is 1
  };
  /// Log-posteriors are divided by `temperature` before the softmax.
  [[nodiscard]] Assignment assign(ConstView<float> x, double temperature = 1) const;

  void fields(auto& archive) {
    archive(weights_, means_, variances_);
    if (archive.reading()) *this = {weights_, means_, variances_};
  }

 private:
  std::vector<float> weights_;
  Matrix<float> means_, variances_;
  std::vector<float> origin_, bias_;
  PackedMatrix slopes_;
};

struct MixtureOptions {
  size_t k = 64;
  size_t iterations = 10;  ///< of EM
  size_t kmeans_iterations = 10;
  double floor = 1e-3;  ///< the least variance, as a share of the data's in that coordinate
  uint64_t seed = 0;
};

/// Reports the mean log-likelihood before each iteration.
GaussianMixture fit_mixture(ConstView<float> x, const MixtureOptions& options = {},
                            const Progress& progress = {});

/// A mixture that is its own mirror image: of its 2k components, k + j is the reflection of j.
GaussianMixture fit_mirrored_mixture(ConstView<float> x, const Reflection& reflect,
                                     const MixtureOptions& options, const Progress& progress = {});

}  // namespace mercer
