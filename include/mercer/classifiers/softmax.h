// The cross-entropy classifier (multinomial logistic regression) and its kernel form (Zhu and
// Hastie, "Kernel logistic regression and the import vector machine", 2005).
//
// With scores s_i = W^T x_i + b, L-BFGS minimises
//
//   sum_i [log sum_k exp(s_ik) - s_i,class(i)] + lambda |W|^2 / 2.
#pragma once

#include "mercer/core/progress.h"
#include "mercer/data/labels.h"
#include "mercer/kernels/expansion.h"

namespace mercer {

struct SoftmaxOptions {
  double penalty = 0.03;  ///< lambda, as a share of the rows' total variance
  size_t iterations = 300;
  /// Early stopping: this share of the rows is first held out, to find after how many iterations
  /// their loss is lowest. All rows are then trained for that long. 0 turns it off.
  double holdout = 0.1;
  size_t patience = 10;  ///< iterations to wait for a lower held-out loss
  size_t copies = 1;     ///< runs of so many rows come from one image
  uint64_t seed = 0;
  double tolerance = 1e-5;  ///< it ends once a step lowers the mean loss by no more
};

/// The result is primal: it takes rows of features.
Expansion train_softmax(ConstView<float> x, const Labels& labels,
                        const SoftmaxOptions& options = {}, const Progress& progress = {});

inline void require_room_for_kernel_logistic(size_t rows, bool has_gram = false) {
  require_square_fits(rows, 4, "kernel logistic regression (`nystrom | softmax` needs less)",
                      has_gram ? 1 : 0);
}

/// With K = U^T U, the columns of U are features whose dot products are K, and W = U A.
Expansion train_kernel_logistic(const Gram& gram, const Labels& labels,
                                const SoftmaxOptions& options = {}, const Progress& progress = {});

}  // namespace mercer
