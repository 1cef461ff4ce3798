// Householder reflections H = I - tau v v^T, shared by QR and the eigensolver.
#pragma once

#include <limits>
#include <vector>

#include "mercer/linalg/product.h"

namespace mercer {

template <class T>
struct Reflection {
  T tau;
  T image;  ///< H x = (image, 0, ..., 0)
};

/// Replaces x by the v, with v[0] = 1, of the reflection that maps x onto the first axis.
template <class T>
Reflection<T> make_reflection(std::span<T> x) {
  const T head = x[0];
  const std::span<T> tail = x.subspan(1);
  const T tail_square = simd::dot(tail, tail);
  x[0] = 1;
  // So near underflow the sum has lost its digits, and the tail is negligible anyway.
  if (tail_square < std::numeric_limits<T>::min() / std::numeric_limits<T>::epsilon())
    return {0, head};
  const T image = -std::copysign(std::sqrt(head * head + tail_square), head);
  simd::scale(tail, 1 / (head - image));
  return {(image - head) / image, image};
}

/// Applies H_0, H_1, ... to each row of x in that order, or in the opposite order if `reversed`.
/// Row k of v is the vector of H_k, zeros included. Together they are I - V^T S V with S upper
/// triangular (Schreiber and Van Loan, 1989), so three matrix products do the work.
template <class T>
void reflect_rows(ConstView<T> v, const T* taus, View<T> x, bool reversed) {
  const Matrix<T> overlaps = symmetric_product(v);
  Matrix<T> s(v.rows(), v.rows());
  for (size_t k = 0; k < v.rows(); ++k) {
    s(k, k) = taus[k];
    for (size_t i = 0; i < k; ++i)
      s(i, k) = -taus[k] * simd::dot(s.row(i).first(k), overlaps.row(k));
  }
  multiply(product(product(x, transposed(v)), Factor<T>(s, reversed)), v, x, subtract_from);
}

/// Applies the last reflection first, down to H_0, to each row of x. Row k of v holds the vector
/// of H_k from column k on, and zeros before.
template <class T>
void reflect_rows_backwards(ConstView<T> v, const std::vector<T>& taus, View<T> x) {
  constexpr size_t group = 128;
  for (size_t end = taus.size(); end > 0;) {
    const size_t begin = (end - 1) / group * group, width = v.cols() - begin;
    reflect_rows(v.block(begin, begin, end - begin, width), &taus[begin],
                 x.block(0, begin, x.rows(), width), true);
    end = begin;
  }
}

}  // namespace mercer
