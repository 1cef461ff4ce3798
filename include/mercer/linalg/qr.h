// The QR factorisation by blocked Householder reflections (Golub and Van Loan, "Matrix
// Computations", section 5.2).
#pragma once

#include "mercer/linalg/matrix.h"

namespace mercer {

/// A = Q R. Vectors are rows in mercer, so A and Q are held transposed: vectors = r^T basis.
template <class T>
struct Qr {
  Matrix<T> basis;  ///< orthonormal rows, even where the vectors are dependent
  Matrix<T> r;      ///< upper triangular
};

/// Factors the matrix whose columns are the given rows. There are no more rows than columns.
template <class T>
Qr<T> qr(Matrix<T> vectors);

}  // namespace mercer
