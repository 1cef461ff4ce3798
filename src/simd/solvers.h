// The inner loops of SMO and of the secular equation.
#pragma once

#include "vector.h"

namespace mercer::simd {
namespace {

inline Extremes smo_update(const SmoArrays& arrays, double step, const float* row_i,
                           const float* row_j) {
  const SmoArrays smo = arrays;
  Leader<double> rise;
  Doubles fall = broadcast<double>(infinity);
  sweep<double>(
      smo.size, [&](size_t t, size_t count) __attribute__((always_inline)) {
        const Doubles gradient =
            load(smo.gradient + t, count) -
            step * (load_widened(row_i + t, count) - load_widened(row_j + t, count));
        store(smo.gradient + t, gradient, count);
        rise.offer(pad<double>(gradient - load(smo.rise_barrier + t, count), count, -infinity), t);
        fall = lesser(pad<double>(gradient + load(smo.fall_barrier + t, count), count, infinity),
                      fall);
      });
  return {rise.winner(), -lane_max<double>(-fall)};
}

inline Choice smo_partner(const SmoArrays& arrays, size_t i, const float* row_i) {
  const SmoArrays smo = arrays;
  const double gradient_i = smo.gradient[i], diagonal_i = smo.diagonal[i];
  Leader<double> partner;
  sweep<double>(
      smo.size, [&](size_t t, size_t count) __attribute__((always_inline)) {
        const Doubles slope =
            greater(gradient_i - load(smo.gradient + t, count) - load(smo.fall_barrier + t, count),
                    Doubles{});
        const Doubles curvature =
            greater(diagonal_i + load(smo.diagonal + t, count) - 2 * load_widened(row_i + t, count),
                    broadcast(1e-12));
        partner.offer(pad<double>(slope * slope / curvature, count, -infinity), t);
      });
  return partner.winner();
}

inline SecularSums secular_sums(const double* weights, const double* poles, double x, size_t n) {
  Doubles values{}, slopes{};
  sweep<double>(n, [&](size_t i, size_t count) {
    const Doubles inverse = 1 / pad(load(poles + i, count) - x, count, 1.0);
    const Doubles term = load(weights + i, count) * inverse;
    values += term;
    slopes += term * inverse;
  });
  return {lane_sum<double>(values), lane_sum<double>(slopes)};
}

}  // namespace
}  // namespace mercer::simd
