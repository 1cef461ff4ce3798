// Sums, dot products and other linear operations on float and double arrays.
#pragma once

#include "vector.h"

namespace mercer::simd {
namespace {

// Four independent sums hide the latency of addition.
template <class T, class Term>
[[gnu::always_inline]] inline T total(size_t n, Term term) {
  Vector<T> sums[4] = {};
  size_t i = 0;
  for (; i + 4 * lanes<T> <= n; i += 4 * lanes<T>) {
#pragma GCC unroll 4
    for (size_t k = 0; k < 4; ++k) sums[k] += term(i + k * lanes<T>, lanes<T>);
  }
  Vector<T> sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  sweep<T>(n - i, [&](size_t k, size_t count) { sum += term(i + k, count); });
  return lane_sum<T>(sum);
}

template <class T>
T sum(const T* x, size_t n) {
  return total<T>(n, [=](size_t i, size_t count) { return load(x + i, count); });
}

template <class T>
T dot(const T* x, const T* y, size_t n) {
  return total<T>(n,
                  [=](size_t i, size_t count) { return load(x + i, count) * load(y + i, count); });
}

template <class T>
void add_scaled(T* y, T factor, const T* x, size_t n) {
  sweep<T>(n, [=](size_t i, size_t count) {
    store(y + i, load(y + i, count) + factor * load(x + i, count), count);
  });
}

inline double wide_dot(const float* x, const double* y, size_t n) {
  return total<double>(
      n, [=](size_t i, size_t count) { return load_widened(x + i, count) * load(y + i, count); });
}

inline void wide_add_scaled(double* y, double factor, const float* x, size_t n) {
  sweep<double>(n, [=](size_t i, size_t count) {
    store(y + i, load(y + i, count) + factor * load_widened(x + i, count), count);
  });
}

template <class T>
void affine(T* y, T factor, const T* x, T offset, size_t n) {
  sweep<T>(n, [=](size_t i, size_t count) {
    store(y + i, factor * load(x + i, count) + offset, count);
  });
}

// Each element of A is loaded once and serves both its row and its column.
template <class T, size_t Rows>
void symmetric_strip(const T* a, size_t stride, size_t n, size_t first, const T* x, T* y) {
  a += first * stride;
  for (size_t i = 0; i < Rows; ++i) {
    y[first + i] += a[i * stride + first + i] * x[first + i];
    for (size_t j = i + 1; j < Rows; ++j) {
      y[first + i] += a[i * stride + first + j] * x[first + j];
      y[first + j] += a[i * stride + first + j] * x[first + i];
    }
  }
  Vector<T> sums[Rows] = {};
  Vector<T> factors[Rows];
  for (size_t i = 0; i < Rows; ++i) factors[i] = broadcast(x[first + i]);
  const size_t start = first + Rows;
  sweep<T>(n - start, [&](size_t j, size_t count) __attribute__((always_inline)) {
    const Vector<T> xs = load(x + start + j, count);
    Vector<T> ys = load(y + start + j, count);
#pragma GCC unroll 8
    for (size_t i = 0; i < Rows; ++i) {
      const Vector<T> row = load(a + i * stride + start + j, count);
      sums[i] += row * xs;
      ys += row * factors[i];
    }
    store(y + start + j, ys, count);
  });
  for (size_t i = 0; i < Rows; ++i) y[first + i] += lane_sum<T>(sums[i]);
}

template <class T>
void symmetric_rows(const T* a, size_t stride, size_t n, size_t first, size_t last, const T* x,
                    T* y) {
  constexpr size_t strip = registers / 4;
  for (; first + strip <= last; first += strip)
    symmetric_strip<T, strip>(a, stride, n, first, x, y);
  for (; first < last; ++first) symmetric_strip<T, 1>(a, stride, n, first, x, y);
}

template <class T>
constexpr RealRoutines<T> real_routines{sum<T>, dot<T>, add_scaled<T>, affine<T>,
                                        symmetric_rows<T>};

}  // namespace
}  // namespace mercer::simd
