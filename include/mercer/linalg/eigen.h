// Eigenvalues and eigenvectors of symmetric matrices.
#pragma once

#include <functional>
#include <vector>

#include "mercer/linalg/matrix.h"

namespace mercer {

template <class T>
struct Eigenpairs {
  std::vector<T> values;  ///< largest first
  Matrix<T> vectors;      ///< orthonormal rows, each with its largest element positive
};

/// Given the leading eigenvalues found so far, says how many pairs are wanted. An answer above
/// their number asks for more.
template <class T>
using PairCount = std::function<size_t(const std::vector<T>&)>;

/// The whole spectrum: blocked Householder reduction to tridiagonal form (Dongarra, Hammarling and
/// Sorensen, 1989), divide and conquer (Cuppen, 1981; Gu and Eisenstat, 1995), and blocked
/// back-transformation. `wanted` may spare the last step for the trailing vectors.
template <class T>
Eigenpairs<T> symmetric_eigen(Matrix<T> a, const PairCount<T>& wanted = {});

/// The leading pairs, by block Lanczos with full reorthogonalisation (Golub and Underwood, 1977).
/// It stops when |A v - value v| <= tolerance * |A| for each, and hands over to symmetric_eigen
/// when so many are wanted that that is quicker.
Eigenpairs<float> leading_eigen(ConstView<float> a, const PairCount<float>& wanted,
                                float tolerance = 2e-5F);

inline Eigenpairs<float> leading_eigen(ConstView<float> a, size_t count) {
  return leading_eigen(a, [count](const std::vector<float>&) { return count; });
}

/// f(A) = sum of f(value) v v^T, as a symmetric matrix.
Matrix<float> matrix_function(const Eigenpairs<double>& pairs,
                              const std::function<double(double)>& f);

/// Negates each row whose largest element is negative.
template <class T>
void fix_signs(View<T> vectors) {
  for (size_t i = 0; i < vectors.rows(); ++i) {
    const std::span<T> v = vectors.row(i);
    T lowest = 0, highest = 0;
    for (const T x : v) {
      lowest = std::min(lowest, x);
      highest = std::max(highest, x);
    }
    if (-lowest <= highest) continue;
    for (T& x : v) x = -x;
  }
}

}  // namespace mercer
