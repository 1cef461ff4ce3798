// Efficient match kernels (Bo and Sminchisescu, "Efficient match kernels between sets of features
// for visual recognition", 2009), as section 4.3 of the SKDES paper uses them.
//
// The match kernel of two sets is the mean of k(x, y) = exp(-gamma |x - y|^2) over all pairs.
// Projected on a dictionary C, it is the dot product of the sets' features
//
//   f = G mean_x k(x, C),   with G^T G = k(C, C)^-1.
//
// G is triangular, from the Cholesky factor. The choice matters once a power is taken of f: a
// symmetric G costs about five points on Scene 15.
#pragma once

#include "mercer/clustering/codebook.h"
#include "mercer/encoding/pooling.h"

namespace mercer {

struct MatchKernelOptions {
  double gamma = 2;  ///< in units of 1 / (the mean squared distance between words)
  /// Of a cell's descriptors that share a nearest word, count only the closest. This keeps a
  /// repeated texture from swamping the rest. Pooling by the largest has no need of it.
  bool distinct = true;
};

/// Threads may share it.
class MatchKernelEncoder {
 public:
  MatchKernelEncoder() = default;
  MatchKernelEncoder(Codebook dictionary, const MatchKernelOptions& options);

  [[nodiscard]] const Codebook& dictionary() const { return dictionary_; }
  /// The gamma of the formula, in the descriptors' own units.
  [[nodiscard]] float gamma() const { return gamma_; }

  /// A row per cell, weighted by level.
  Matrix<float> operator()(const DescriptorSet& set, const Pooling& pooling = {}) const;

  void fields(auto& archive) {
    archive(dictionary_, gamma_, distinct_, g_);
    if (archive.reading()) pack();
  }

 private:
  void pack();

  Codebook dictionary_;
  float gamma_ = 0;
  bool distinct_ = false;
  Matrix<float> g_;
  std::vector<PackedMatrix> strips_;  ///< of G^T, each without the zeros at its end
};

}  // namespace mercer
