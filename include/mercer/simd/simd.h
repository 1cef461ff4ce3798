// The choice of instruction set, and the everyday vector operations on spans.
#pragma once

#include <cmath>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "mercer/simd/routines.h"

namespace mercer::simd {

/// `baseline` is SSE2 on x86-64 and NEON on Arm. `avx512` includes VNNI, and `dotprod` adds Arm's
/// dot products of bytes.
enum class Level { baseline, avx2, avx512, dotprod };

std::string_view name(Level level);
/// The levels that this processor runs, slowest first.
std::vector<Level> available_levels();
/// The fastest available level, unless MERCER_SIMD or set_level chose another.
Level level();
/// Packed matrices made at another level must not be used afterwards.
void set_level(Level level);

const Routines& routines();

/// Whether bfloat16 products have instructions of their own, on this processor and at this level.
bool has_bfloat16();
/// Those instructions, or else their emulation.
const Bfloat16Routines& bfloat16();
/// The level and the features in use, such as "avx512+bfloat16". Results' last bits depend on them.
std::string instructions();

template <class T>
const BlockRoutines<T>& blocks() {
  if constexpr (std::is_same_v<T, float>) return routines().float_blocks;
  if constexpr (std::is_same_v<T, double>) return routines().double_blocks;
  if constexpr (std::is_same_v<T, uint32_t>) return routines().byte_blocks;
}

template <class T>
const RealRoutines<T>& reals() {
  if constexpr (std::is_same_v<T, float>) return routines().floats;
  if constexpr (std::is_same_v<T, double>) return routines().doubles;
}

/// The element type of a span or vector.
template <class Range>
using Element = std::remove_reference_t<Range>::value_type;

// Below, the first argument gives the length; the others must be at least as long.

template <class X>
Element<X> sum(const X& x) {
  return reals<Element<X>>().sum(x.data(), x.size());
}

template <class X, class Y>
Element<X> dot(const X& x, const Y& y) {
  return reals<Element<X>>().dot(x.data(), y.data(), x.size());
}

template <class X>
Element<X> norm(const X& x) {
  return std::sqrt(dot(x, x));
}

/// y += factor * x
template <class Y, class X>
void add_scaled(Y&& y, Element<Y> factor, const X& x) {
  reals<Element<Y>>().add_scaled(y.data(), factor, x.data(), y.size());
}

/// `dot` and `add_scaled` for floats x and doubles y.
inline double wide_dot(std::span<const float> x, std::span<const double> y) {
  return routines().wide_dot(x.data(), y.data(), x.size());
}

inline void wide_add_scaled(std::span<double> y, double factor, std::span<const float> x) {
  routines().wide_add_scaled(y.data(), factor, x.data(), y.size());
}

/// x = factor * x + offset
template <class X>
void scale(X&& x, Element<X> factor, Element<X> offset = 0) {
  reals<Element<X>>().affine(x.data(), factor, x.data(), offset, x.size());
}

/// Scales x to unit length, unless it is zero. Returns the length that it had.
template <class X>
Element<X> normalize(X&& x) {
  const Element<X> length = norm(x);
  if (length > 0) scale(x, 1 / length);
  return length;
}

/// x = exp(factor * x + offset)
inline void exp(std::span<float> x, float factor = 1, float offset = 0) {
  routines().exp(x.data(), factor, x.data(), offset, x.size());
}

/// x = sign(x) |x|^power
inline void signed_power(std::span<float> x, float power) {
  if (power != 1) routines().signed_power(x.data(), power, x.size());
}

inline void clamp(std::span<float> x, float low, float high = HUGE_VALF) {
  routines().clamp(x.data(), low, high, x.size());
}

/// x = max(x, y), element by element.
inline void raise_to(std::span<float> x, std::span<const float> y) {
  routines().raise_to(x.data(), y.data(), x.size());
}

/// x *= y, element by element.
inline void multiply(std::span<float> x, std::span<const float> y) {
  routines().multiply(x.data(), x.data(), y.data(), x.size());
}

inline float largest_magnitude(std::span<const float> x) {
  return routines().largest_magnitude(x.data(), x.size());
}

}  // namespace mercer::simd
