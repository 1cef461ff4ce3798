// Weights for a sum of kernels, learned from the labels.
//
// Each kernel alone gives leave-one-out ridge predictions P_m. The weights are the non-negative w
// that minimise |Y - sum_m w_m P_m|^2 (Breiman, "Stacked regressions", 1996), so a kernel earns
// weight by what it adds to the others. Only one Gram matrix is needed at a time.
#pragma once

#include "mercer/data/labels.h"
#include "mercer/kernels/gram.h"

namespace mercer {

class KernelWeigher {
 public:
  /// Runs of `copies` rows come from one image.
  explicit KernelWeigher(const Labels& labels, size_t copies = 1);

  void add(const Gram& gram);
  /// In the order of adding. Each kernel is first scaled to unit variance; the shares sum to 1.
  [[nodiscard]] std::vector<double> weights() const;

 private:
  Matrix<float> targets_;
  size_t copies_;
  std::vector<Matrix<float>> predictions_;
  std::vector<double> variances_;
};

}  // namespace mercer
