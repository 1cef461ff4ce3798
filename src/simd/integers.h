// Conversions between floats and small integers. The compiler vectorises the plain loops.
#pragma once

#include "functions.h"

namespace mercer::simd {
namespace {

inline void quantize(uint8_t* q, float factor, const float* x, size_t n) {
  sweep<float>(n, [=](size_t i, size_t count) {
    const Ints rounded = Ints(factor * load(x + i, count) + rounder) + 64;
    const auto bytes = __builtin_convertvector(rounded, Vector<uint8_t, lanes<float>>);
    __builtin_memcpy(q + i, &bytes, count);
  });
}

inline void restore(float* __restrict x, float factor, const uint8_t* q, size_t n) {
  for (size_t i = 0; i < n; ++i) x[i] = factor * static_cast<float>(q[i] - 64);
}

inline void to_shorts(int16_t* __restrict q, float factor, const float* x, size_t n) {
  for (size_t i = 0; i < n; ++i)
    q[i] = static_cast<int16_t>(__builtin_bit_cast(int32_t, factor* x[i] + rounder));
}

inline void from_shorts(float* __restrict x, float factor, const int16_t* q, size_t n) {
  for (size_t i = 0; i < n; ++i) x[i] = factor * static_cast<float>(q[i]);
}

/// q / 255, correctly rounded, without a division: q times 1 / 255 in two parts.
inline float fraction_of(float q) {
  constexpr float high = 0x1.01p-8F, low = 1.0 / 255 - high;
  return q * high + q * low;
}

inline bool to_bytes(uint8_t* __restrict q, const float* x, size_t n) {
  uint32_t differences = 0;
  for (size_t i = 0; i < n; ++i) {
    q[i] = static_cast<uint8_t>(__builtin_bit_cast(int32_t, 255 * x[i] + rounder));
    differences |=
        __builtin_bit_cast(uint32_t, fraction_of(q[i])) ^ __builtin_bit_cast(uint32_t, x[i]);
  }
  return differences == 0;
}

inline void from_bytes(float* __restrict x, const uint8_t* q, size_t n) {
  for (size_t i = 0; i < n; ++i) x[i] = fraction_of(q[i]);
}

}  // namespace
}  // namespace mercer::simd
