// Functions of each element of a float array.
#pragma once

#include "vector.h"

namespace mercer::simd {
namespace {

constexpr float pi = 3.14159265358979F;

template <class Function>
[[gnu::always_inline]] inline void map(float* y, const float* x, size_t n, Function function) {
  sweep<float>(n,
               [=](size_t i, size_t count) { store(y + i, function(load(x + i, count)), count); });
}

/// c0 + x (c1 + x (c2 + ...))
template <class... Rest>
[[gnu::always_inline]] inline Floats polynomial(Floats x, float c0, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return broadcast(c0);
  } else {
    return c0 + x * polynomial(x, rest...);
  }
}

// Adding 1.5 * 2^23 pushes the fraction out of a float and leaves the integer in its low bits.
constexpr float rounder = 12582912.0F;

inline Floats nearest_integer(Floats x) { return (x + rounder) - rounder; }

// exp(x) = 2^k exp(r) with |r| <= ln(2) / 2, and exp(r) by its Taylor series.
[[gnu::always_inline]] inline Floats exponential(Floats x) {
  const Floats bounded = lesser(broadcast(88.0F), greater(broadcast(-87.0F), x));
  const Floats shifted = bounded * 1.44269504F + rounder;
  const Floats k = shifted - rounder;
  const Floats r = (bounded - k * 0.693359375F) + k * 2.12194440e-4F;  // ln 2 in two parts
  const Floats series =
      polynomial(r, 1.0F, 1.0F, 1.0F / 2, 1.0F / 6, 1.0F / 24, 1.0F / 120, 1.0F / 720);
  return x < -87.0F ? Floats{} : series * Floats((Words(shifted) + 127) << 23);
}

// log(2^k m) = k ln 2 + 2 artanh((m - 1) / (m + 1)) with m between 1/sqrt(2) and sqrt(2).
inline Floats logarithm(Floats x) {
  const Ints k = (Ints(x) - 0x3f3504f3) >> 23;
  const auto m = Floats(Words(x) - (Words(k) << 23));
  const Floats s = (m - 1) / (m + 1);
  return __builtin_convertvector(k, Floats) * 0.693147181F +
         2 * s * polynomial(s * s, 1.0F, 1.0F / 3, 1.0F / 5, 1.0F / 7, 1.0F / 9);
}

inline void exp(float* y, float factor, const float* x, float offset, size_t n) {
  map(y, x, n, [=](Floats v) { return exponential(factor * v + offset); });
}

inline void signed_power(float* x, float power, size_t n) {
  if (power == 0.5F)
    return map(x, x, n, [](Floats v) { return with_sign_of(square_root(magnitude(v)), v); });
  map(x, x, n, [=](Floats v) {
    return v == 0 ? v : with_sign_of(exponential(power * logarithm(magnitude(v))), v);
  });
}

inline void log(float* x, size_t n) { map(x, x, n, logarithm); }

inline void tanh(float* x, size_t n) {
  map(x, x, n, [](Floats v) {
    const Floats decay = exponential(-2 * magnitude(v));
    const Floats series = v * polynomial(v * v, 1.0F, -1.0F / 3, 2.0F / 15, -17.0F / 315);
    return magnitude(v) < 0.2F ? series : with_sign_of((1 - decay) / (1 + decay), v);
  });
}

// cos(x) = sin(pi/2 - |r|), where r is x less the nearest whole turn.
inline void cos(float* x, size_t n) {
  map(x, x, n, [](Floats v) {
    const Floats turns = v * (0.5F / pi);
    const Floats s = (0.25F - magnitude(turns - nearest_integer(turns))) * (2 * pi);
    return s * polynomial(s * s, 1.0F, -1.0F / 6, 1.0F / 120, -1.0F / 5040, 1.0F / 362880,
                          -1.0F / 39916800);
  });
}

inline void clamp(float* x, float low, float high, size_t n) {
  map(x, x, n, [=](Floats v) { return lesser(broadcast(high), greater(broadcast(low), v)); });
}

inline void raise_to(float* x, const float* y, size_t n) {
  sweep<float>(n, [=](size_t i, size_t count) {
    store(x + i, greater(load(x + i, count), load(y + i, count)), count);
  });
}

inline void multiply(float* y, const float* a, const float* b, size_t n) {
  sweep<float>(n, [=](size_t i, size_t count) {
    store(y + i, load(a + i, count) * load(b + i, count), count);
  });
}

// The arctangent is reduced to an eighth of a turn, then to |t| <= tan(pi/8) for its series.
inline void polar(float* x, float* y, size_t n) {
  sweep<float>(n, [=](size_t i, size_t count) {
    const Floats dx = load(x + i, count), dy = load(y + i, count);
    const Floats low = lesser(magnitude(dx), magnitude(dy)),
                 high = greater(magnitude(dx), magnitude(dy));
    const Ints wide = low > 0.41421356F * high;
    const Floats t = (wide ? low - high : low) / ((wide ? low + high : high) + __FLT_MIN__);
    Floats turns = t * (0.5F / pi) *
                   polynomial(t * t, 1.0F, -1.0F / 3, 1.0F / 5, -1.0F / 7, 1.0F / 9, -1.0F / 11);
    turns = wide ? turns + 0.125F : turns;
    turns = magnitude(dy) > magnitude(dx) ? 0.25F - turns : turns;
    turns = dx < 0 ? 0.5F - turns : turns;
    turns = dy < 0 ? 1 - turns : turns;
    store(x + i, square_root(dx * dx + dy * dy), count);
    store(y + i, turns >= 0 ? turns : Floats{}, count);  // never NaN: callers index bins with it
  });
}

}  // namespace
}  // namespace mercer::simd
