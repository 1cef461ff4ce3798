// Ridge regression for sets whose Gram matrix is too large, or larger than it need be.
#pragma once

#include "mercer/core/progress.h"
#include "mercer/kernels/gram.h"

namespace mercer {

/// (X^T X + lambda I) W = X^T Y, with X and Y centred.
Expansion primal_ridge(const Matrix<float>& x, const Matrix<float>& targets, double lambda);

/// (K + lambda I)^-1 b by conjugate gradients, preconditioned by a Nystroem approximation of K
/// (Cutajar, Osborne, Cunningham and Filippone, "Preconditioning kernel matrices", 2016).
Matrix<float> solve_iteratively(const Gram& gram, const Matrix<float>& b, double lambda,
                                const Progress& progress);

/// Adds lambda to the diagonal, then factors.
void factor_with_ridge(Matrix<float>& matrix, double lambda);

}  // namespace mercer
