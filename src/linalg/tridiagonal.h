// The eigenproblem of a symmetric tridiagonal matrix.
#pragma once

#include "mercer/linalg/eigen.h"

namespace mercer {

/// `beside[i]` joins rows i and i + 1, and no element is far above 1. Signs are left unfixed.
/// Eigenvalues are found in double whatever the type of the vectors.
template <class T>
Eigenpairs<T> tridiagonal_eigen(std::vector<double> diagonal, std::vector<double> beside);

}  // namespace mercer
