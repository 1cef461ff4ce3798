// The Cholesky factorisation A = U^T U of a positive definite matrix, with U upper triangular.
//
// Each routine halves the matrix recursively, which turns nearly all work into matrix products
// (Gustavson, "Recursion leads to automatic variable blocking", 1997).
#pragma once

#include "mercer/linalg/matrix.h"

namespace mercer {

/// Replaces A, of which the upper triangle is read, by U. False if A is not positive definite.
template <class T>
[[nodiscard]] bool cholesky(View<T> a);

/// The same for A + lambda I, which it refuses with that message unless it is positive definite.
void factor_with_ridge(View<float> a, double lambda,
                       std::string_view refusal =
                           "the Gram matrix is not positive definite; raise the penalty, or choose "
                           "another kernel or svm");

/// b = U^-T b
template <class T>
void solve_transposed_upper(ConstView<T> u, View<T> b);

/// b = U^-1 b
template <class T>
void solve_upper(ConstView<T> u, View<T> b);

/// b = A^-1 b, given A's factor U.
template <class T>
void solve_cholesky(ConstView<T> u, View<T> b) {
  solve_transposed_upper(u, b);
  solve_upper(u, b);
}

/// U^-T, which is lower triangular. The dot products of its columns are the elements of A^-1.
template <class T>
Matrix<T> inverse_transposed_upper(ConstView<T> u);

}  // namespace mercer
