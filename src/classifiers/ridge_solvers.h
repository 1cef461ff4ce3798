// What ridge regression's solvers share, and the iterative one.
#pragma once

#include "mercer/core/progress.h"
#include "mercer/kernels/gram.h"

namespace mercer {

/// [Y 1]
Matrix<float> with_ones(const Matrix<float>& targets);

/// From (K + lambda I)^-1 [Y 1] = [P v]: b = P^T 1 / (v . 1) and A = P - v b^T.
std::pair<Matrix<float>, std::vector<float>> with_intercept(const Matrix<float>& solved);

/// (K + lambda I)^-1 b by conjugate gradients, preconditioned by a Nystroem approximation of K
/// (Cutajar, Osborne, Cunningham and Filippone, "Preconditioning kernel matrices", 2016).
Matrix<float> solve_iteratively(const Gram& gram, const Matrix<float>& b, double lambda,
                                double tolerance, const Progress& progress);
/// The rank of that approximation.
size_t landmark_count(const Gram& gram);

}  // namespace mercer
