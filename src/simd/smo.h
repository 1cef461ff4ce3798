// The two passes of a step of SMO (classifiers/smo.h). A barrier is infinite where a coefficient is
// at its limit, and 0 elsewhere, which rules it out without a branch.
#pragma once

#include "vector.h"

namespace mercer::simd {
namespace {

inline Extremes smo_update(const SmoArrays& arrays, float step, const float* row_i,
                           const float* row_j) {
  const SmoArrays smo = arrays;
  Leader<float> rise;
  Floats fall = broadcast(infinity);
  sweep<float>(smo.size, [&](size_t t, size_t count) __attribute__((always_inline)) {
    const Floats gradient =
        load(smo.gradient + t, count) - step * (load(row_i + t, count) - load(row_j + t, count));
    store(smo.gradient + t, gradient, count);
    rise.offer(pad(gradient - load(smo.rise_barrier + t, count), count, -infinity), t);
    fall = lesser(pad(gradient + load(smo.fall_barrier + t, count), count, infinity), fall);
  });
  return {rise.winner(), -lane_max<float>(-fall)};
}

/// Twice what the objective gains by the best step along a parabola; negative if it leads downhill.
inline Floats smo_gain(Floats slope, Floats curvature) {
  return slope * magnitude(slope) / greater(curvature, broadcast(1e-12F));
}

inline Choice smo_largest_gain(const SmoArrays& arrays, size_t i, const float* row_i) {
  const SmoArrays smo = arrays;
  const float g_i = smo.gradient[i], k_ii = smo.diagonal[i];
  Leader<float> partner;
  sweep<float>(smo.size, [&](size_t j, size_t count) __attribute__((always_inline)) {
    const Floats g_j = load(smo.gradient + j, count), k_jj = load(smo.diagonal + j, count),
                 k_ij = load(row_i + j, count);
    const Floats gain =
        smo_gain(g_i - g_j - load(smo.fall_barrier + j, count), k_ii + k_jj - 2 * k_ij);
    partner.offer(pad(gain, count, -infinity), j);
  });
  return partner.winner();
}

}  // namespace
}  // namespace mercer::simd
