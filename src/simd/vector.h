// The vector type of the instruction set being compiled, and the few operations that differ
// between instruction sets. Everything has internal linkage; see mercer/simd/routines.h.
#pragma once

#include <utility>

#ifdef __x86_64__
#include <immintrin.h>
#else
#include <arm_neon.h>
#endif

#include "mercer/simd/routines.h"

namespace mercer::simd {
namespace {

#if defined(__AVX512F__)
constexpr size_t vector_bytes = 64, registers = 32;
#elif defined(__AVX2__)
constexpr size_t vector_bytes = 32, registers = 16;
#elif defined(__x86_64__)
constexpr size_t vector_bytes = 16, registers = 16;
#else
constexpr size_t vector_bytes = 16, registers = 32;
#endif

template <class T, size_t Bytes>
struct VectorType {
  // NOLINTNEXTLINE(modernize-use-using): GCC ignores the attribute on a dependent alias.
  typedef T Type __attribute__((vector_size(Bytes)));
};

template <class T, size_t Bytes = vector_bytes>
using Vector = VectorType<T, Bytes>::Type;
using Floats = Vector<float>;
using Doubles = Vector<double>;
using Ints = Vector<int32_t>;
using Words = Vector<uint32_t>;

template <class T>
constexpr size_t lanes = vector_bytes / sizeof(T);
constexpr float infinity = __builtin_inff();

template <class T>
Vector<T> broadcast(T value) {
  return value - Vector<T>{};
}

/// 0, 1, 2, ...
template <class T>
Vector<T> lane_numbers() {
  return []<size_t... Lane>(std::index_sequence<Lane...>) {
    return Vector<T>{static_cast<T>(Lane)...};
  }(std::make_index_sequence<lanes<T>>{});
}

template <class V>
V lesser(V a, V b) {
  return a < b ? a : b;
}

template <class V>
V greater(V a, V b) {
  return a > b ? a : b;
}

/// The first `count` elements, then zeros.
template <class T>
[[gnu::always_inline]] inline Vector<T> load(const T* from, size_t count = lanes<T>) {
  Vector<T> v{};
  if (count == lanes<T>) {
    __builtin_memcpy(&v, from, sizeof v);
    return v;
  }
#if defined(__AVX512F__)
  return Vector<T>(_mm512_maskz_loadu_epi32((1U << (count * sizeof(T) / 4)) - 1, from));
#elif defined(__AVX2__)
  const Ints mask = lane_numbers<int32_t>() < static_cast<int32_t>(count * sizeof(T) / 4);
  return Vector<T>(_mm256_maskload_epi32(reinterpret_cast<const int*>(from), __m256i(mask)));
#else
  for (size_t i = 0; i < count; ++i) v[i] = from[i];
  return v;
#endif
}

template <class T>
[[gnu::always_inline]] inline void store(T* to, Vector<T> v, size_t count = lanes<T>) {
  if (count == lanes<T>) {
    __builtin_memcpy(to, &v, sizeof v);
    return;
  }
#if defined(__AVX512F__)
  _mm512_mask_storeu_epi32(to, (1U << (count * sizeof(T) / 4)) - 1, __m512i(v));
#else
  // In pieces of fixed sizes, since a loop would become a call of memcpy.
  size_t done = 0;
#pragma GCC unroll 3
  for (size_t piece = lanes<T> / 2; piece > 0; piece /= 2) {
    if ((count & piece) == 0) continue;
    __builtin_memcpy(to + done, reinterpret_cast<const char*>(&v) + done * sizeof(T),
                     piece * sizeof(T));
    done += piece;
  }
#endif
}

/// `v` in the first `count` lanes and `filler` in the rest.
template <class T>
[[gnu::always_inline]] inline Vector<T> pad(Vector<T> v, size_t count, T filler) {
  if (count == lanes<T>) return v;
  return lane_numbers<T>() < static_cast<T>(count) ? v : broadcast(filler);
}

/// Floats read as doubles.
[[gnu::always_inline]] inline Doubles load_widened(const float* from, size_t count) {
  const Floats narrow = load(from, count);
#if defined(__AVX512F__)
  return _mm512_maskz_cvtps_pd(0xff, _mm512_extractf32x8_ps(narrow, 0));
#elif defined(__AVX2__)
  return _mm256_cvtps_pd(count == lanes<double> ? _mm_loadu_ps(from)
                                                : _mm256_castps256_ps128(narrow));
#else
  return Doubles{narrow[0], narrow[1]};
#endif
}

/// Calls step(i, count) for each vector's worth of n elements; only the last count is short.
template <class T, class Step>
[[gnu::always_inline]] inline void sweep(size_t n, Step step) {
  size_t i = 0;
  for (; i + lanes<T> <= n; i += lanes<T>) step(i, lanes<T>);
  if (i < n) step(i, n - i);
}

/// Combines the lanes by halving.
template <class T, size_t Bytes = vector_bytes, class Combine>
T reduce(Vector<T, Bytes> v, Combine combine) {
  if constexpr (Bytes == 2 * sizeof(T)) {
    return combine(T{v[0]}, T{v[1]});
  } else {
    Vector<T, Bytes / 2> halves[2];
    __builtin_memcpy(halves, &v, Bytes);
    return reduce<T, Bytes / 2>(combine(halves[0], halves[1]), combine);
  }
}

template <class T>
T lane_sum(Vector<T> v) {
  return reduce<T>(v, [](auto a, auto b) { return a + b; });
}

template <class T>
T lane_max(Vector<T> v) {
  return reduce<T>(v, [](auto a, auto b) { return greater(a, b); });
}

/// The largest value seen in each lane, and where it was.
template <class T>
struct Leader {
  using Place = decltype(+(Vector<T>{} < Vector<T>{})[0]);
  Vector<T> values = broadcast<T>(-infinity);
  Vector<Place> places{};

  void offer(Vector<T> candidates, size_t first) {
    places = candidates > values ? broadcast(static_cast<Place>(first)) : places;
    values = greater(candidates, values);
  }

  [[nodiscard]] Choice winner() const {
    const T best = lane_max<T>(values);
    const Vector<Place> tied =
        values == best ? places + lane_numbers<Place>() : broadcast<Place>(INT32_MAX);
    return {static_cast<size_t>(-lane_max<Place>(-tied)), best};
  }
};

inline Floats magnitude(Floats x) { return Floats(Ints(x) & INT32_MAX); }

inline Floats with_sign_of(Floats positive, Floats x) {
  return Floats(Ints(positive) | (Ints(x) & INT32_MIN));
}

inline Floats square_root(Floats x) {
#if defined(__AVX512F__)
  return _mm512_maskz_sqrt_ps(0xffff, x);
#elif defined(__AVX2__)
  return _mm256_sqrt_ps(x);
#elif defined(__x86_64__)
  return _mm_sqrt_ps(x);
#else
  return vsqrtq_f32(x);
#endif
}

/// Bit i is set where x[i] > threshold.
inline uint32_t lanes_above(Floats x, float threshold) {
#if defined(__AVX512F__)
  return _mm512_cmp_ps_mask(x, broadcast(threshold), _CMP_GT_OQ);
#elif defined(__AVX2__)
  return _mm256_movemask_ps(Floats(x > threshold));
#else
  return lane_sum<int32_t>((x > threshold) & (1 << lane_numbers<int32_t>()));
#endif
}

/// The given lanes of a followed by b.
template <class T, size_t... Lane>
Vector<T> shuffle(Vector<T> a, Vector<T> b) {
  return __builtin_shufflevector(a, b, Lane...);
}

/// a[First], b[First], a[First + 1], b[First + 1], ...
template <class T, size_t First, size_t... Lane>
Vector<T> interleave(Vector<T> a, Vector<T> b, std::index_sequence<Lane...> /*lanes*/) {
  return shuffle<T, (First + Lane / 2 + Lane % 2 * lanes<T>)...>(a, b);
}

}  // namespace
}  // namespace mercer::simd
