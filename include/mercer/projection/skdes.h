// Supervised kernel descriptors (Wang, Wang, Zeng, Xu, Zha and Li, "Supervised kernel descriptors
// for visual recognition", 2013): a low-rank metric M = L L^T on descriptors, learned from the
// labels of whole images.
//
// With k_si the mean descriptor in cell s of image i, distances are
//
//   d_ij = sum_s (k_si - k_sj)^T M (k_si - k_sj),
//
// and M minimises equation 9, averaged over the images i:
//
//   sum_j [pull d_ij + sum_l h(1 + d_ij - d_il)] + penalty trace(M),   M positive semi-definite.
//
// j runs over i's nearest images of the same class, l over all images of other classes, and
// h(x) = log(1 + exp(10 x)) / 10. Regularised dual averaging (Xiao, 2010) solves it: with G_t the
// mean of the first t gradients, M = -(sqrt(t) / gamma) (G_t + penalty I), less its negative part.
//
// Cell means hide some of what tells patches apart, and M drops all of that. So it may be shrunk
// towards the unlearned metric: (1 - shrink) M + shrink c I on the whitened cells, where
// c gives both terms the same mean target distance.
#pragma once

#include "mercer/core/progress.h"
#include "mercer/data/labels.h"
#include "mercer/projection/pca.h"

namespace mercer {

/// The loss above without the trace term. The paper's equation 13 omits `pull` from the gradient.
class MarginLoss {
 public:
  /// Row i of `cells` holds image i's cell means, each of `dimension` values, end to end.
  MarginLoss(Matrix<float> cells, size_t dimension, Indices classes, size_t neighbours,
             double pull);

  struct Value {
    double loss;
    Matrix<float> gradient;  ///< with respect to M
  };
  /// At M = factor^T factor.
  [[nodiscard]] Value operator()(const Matrix<float>& factor) const;

  [[nodiscard]] Matrix<float> distances(const Matrix<float>& factor) const;
  [[nodiscard]] double mean_target_distance(const Matrix<float>& factor) const;

 private:
  Matrix<float> cells_;
  size_t dimension_;
  Indices classes_;
  double pull_;
  std::vector<Indices> targets_;
};

/// None of these depends on the scale of the descriptors.
struct SkdesOptions {
  size_t rank = 64;       ///< the most dimensions to keep
  size_t neighbours = 4;  ///< target neighbours of each image
  double pull = 0.5;      ///< the paper's lambda
  double penalty = 1e-5;  ///< the paper's lambda*, as a share of the least one that gives M = 0
  double step = 20;       ///< sets gamma: the mean target distance after the first step
  double whiten = 0.5;  ///< from 0 to 1: how far the cells are whitened first, as a preconditioner
  size_t iterations = 25;
  double shrink = 0;      ///< from 0 to 1
  size_t components = 0;  ///< M acts on so many principal components of the cells; 0 means all
};

/// The projection on L, its most important direction first.
Projection fit_skdes(Matrix<float> cells, size_t dimension, const Labels& labels,
                     const SkdesOptions& options = {}, const Progress& progress = {});

}  // namespace mercer
