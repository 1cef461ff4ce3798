// Searches, selections and weighted sums over rows of floats.
#pragma once

#include "arithmetic.h"
#include "functions.h"

namespace mercer::simd {
namespace {

inline float largest_magnitude(const float* x, size_t n) {
  Ints peak{};  // Compared as integers, NaN is the largest and so is not lost.
  sweep<float>(n, [&](size_t i, size_t count) {
    peak = greater(Ints(magnitude(load(x + i, count))), peak);
  });
  return __builtin_bit_cast(float, lane_max<int32_t>(peak));
}

inline Summary summary(const float* x, size_t n) {
  constexpr float all_whole = 0x1p23F;  // from here on, so adding it rounds
  Floats low = broadcast(infinity), high = -low;
  Ints broken{};
  sweep<float>(n, [&](size_t i, size_t count) {
    const Floats v = pad(load(x + i, count), count, x[0]),
                 size = lesser(magnitude(v), broadcast(all_whole));
    low = lesser(low, v);
    high = greater(high, v);
    broken |= size + all_whole - all_whole != size;
  });
  Doubles sums{}, squares{};
  sweep<double>(n, [&](size_t i, size_t count) {
    const Doubles v = load_widened(x + i, count);
    sums += v;
    squares += v * v;
  });
  return {lane_sum<double>(sums), lane_sum<double>(squares), -lane_max<float>(-low),
          lane_max<float>(high), lane_sum<int32_t>(broken) == 0};
}

inline void largest(Choice* winners, const float* x, size_t rows, size_t cols, const float* bias) {
  for (size_t row = 0; row < rows; ++row, x += cols) {
    Leader<float> leader;
    sweep<float>(cols, [&](size_t i, size_t count) {
      leader.offer(pad(load(x + i, count) + load(bias + i, count), count, -infinity), i);
    });
    winners[row] = leader.winner();
  }
}

[[gnu::flatten]] inline void squared_norms(float* y, const float* x, size_t stride, size_t rows,
                                           size_t cols) {
  for (size_t row = 0; row < rows; ++row, x += stride) y[row] = dot(x, x, cols);
}

inline double softmax_rows(float* x, size_t rows, size_t cols, const float* bias, float factor) {
  double peaks = 0, log_totals = 0, totals = 1;  // One logarithm serves many rows' totals.
  for (size_t row = 0; row < rows; ++row, x += cols) {
    const auto logits = [=](size_t i, size_t count) {
      return pad(load(x + i, count) + load(bias + i, count), count, -infinity);
    };
    Floats highest = broadcast(-infinity), sums{};
    sweep<float>(cols,
                 [&](size_t i, size_t count) { highest = greater(logits(i, count), highest); });
    const auto peak = lane_max<float>(highest);
    sweep<float>(cols, [&](size_t i, size_t count) {
      const Floats value = exponential(factor * (logits(i, count) - peak));
      sums += value;
      store(x + i, value, count);
    });
    const auto total = lane_sum<float>(sums);
    map(x, x, cols, [share = 1 / total](Floats v) { return v * share; });
    peaks += factor * peak;
    totals *= total;
    if (totals > 1e290) {
      log_totals += __builtin_log(totals);
      totals = 1;
    }
  }
  return peaks + log_totals + __builtin_log(totals);
}

/// For each mask of eight lanes, the numbers of those that are set, a byte each.
struct SetLanes {
  int64_t of[256];
};
[[maybe_unused]] constexpr SetLanes set_lanes = [] {
  SetLanes table{};
  for (int mask = 0; mask < 256; ++mask) {
    for (int lane = 7; lane >= 0; --lane) {
      if ((mask >> lane & 1) != 0) table.of[mask] = table.of[mask] << 8 | lane;
    }
  }
  return table;
}();

inline size_t indices_above(uint32_t* indices, const float* x, float threshold, size_t n) {
  size_t found = 0;
  sweep<float>(n, [&](size_t i, size_t count) {
    const uint32_t above = lanes_above(pad(load(x + i, count), count, -infinity), threshold);
#ifdef __AVX512F__
    const Words places = lane_numbers<uint32_t>() + static_cast<uint32_t>(i);
    store(indices + found, Words(_mm512_maskz_compress_epi32(above, __m512i(places))), count);
    found += __builtin_popcount(above);
#elif defined(__AVX2__)
    const auto set = Words(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(set_lanes.of[above])));
    store(indices + found, set + static_cast<uint32_t>(i), count);
    found += __builtin_popcount(above);
#else
    if (above == 0) return;
// A loop over the set bits alone would end unpredictably.
for (size_t lane = 0; lane < count; ++lane) {
  indices[found] = i + lane;
  found += above >> lane & 1;
}
#endif
  });
  return found;
}

inline void offsets(float* y, size_t y_stride, const float* x, size_t x_stride, size_t rows,
                    size_t cols, const float* origin, bool with_squares) {
  for (size_t row = 0; row < rows; ++row, x += x_stride, y += y_stride) {
    sweep<float>(cols, [=](size_t i, size_t count) {
      const Floats offset = load(x + i, count) - load(origin + i, count);
      store(y + i, offset, count);
      if (with_squares) store(y + cols + i, offset * offset, count);
    });
  }
}

// All of a batch's norms come first, so that no row waits for its own square root.
inline void normalize_rows(float* x, size_t rows, size_t cols, bool euclidean, float floor,
                           float* norms) {
  sweep<float>(rows, [=](size_t first, size_t count) {
    float* const batch = x + first * cols;
    float sizes[lanes<float>] = {};
    for (size_t i = 0; i < count; ++i) {
      const float* row = batch + i * cols;
      sizes[i] = euclidean ? dot(row, row, cols) : sum(row, cols);
    }
    const Floats divisors =
        euclidean ? square_root(load(sizes) + floor * floor) : load(sizes) + floor;
    if (norms != nullptr) store(norms + first, divisors, count);
    store(sizes, divisors > __FLT_MIN__ ? 1 / divisors : Floats{});
    for (size_t i = 0; i < count; ++i) {
      map(batch + i * cols, batch + i * cols, cols,
          [factor = sizes[i]](Floats v) { return v * factor; });
    }
  });
}

/// Width vectors at a time, and then fewer.
template <size_t Width>
[[gnu::always_inline]] inline void filter_by(float* y, size_t n, const float* x, size_t step,
                                             const float* taps, size_t tap_count) {
  size_t done = 0;
  for (; done + Width * lanes<float> <= n; done += Width * lanes<float>) {
    Floats sums[Width] = {};
    for (size_t k = 0; k < tap_count; ++k) {
#pragma GCC unroll 8
      for (size_t j = 0; j < Width; ++j)
        sums[j] += taps[k] * load(x + k * step + done + j * lanes<float>);
    }
#pragma GCC unroll 8
    for (size_t j = 0; j < Width; ++j) store(y + done + j * lanes<float>, sums[j]);
  }
  if constexpr (Width > 1) {
    filter_by<Width / 2>(y + done, n - done, x + done, step, taps, tap_count);
  } else if (done < n) {
    Floats sum{};
    for (size_t k = 0; k < tap_count; ++k) sum += taps[k] * load(x + k * step + done, n - done);
    store(y + done, sum, n - done);
  }
}

inline void filter(float* y, size_t n, const float* x, size_t step, const float* taps,
                   size_t tap_count) {
  filter_by<8>(y, n, x, step, taps, tap_count);
}

inline void interpolate(float* values, const float* plane, size_t stride, const float* x,
                        const float* y, size_t n) {
  using Four = Vector<float, 4 * sizeof(float)>;
  // The weights of pixels -1, 0, 1 and 2 at a position t between 0 and 1.
  const auto weights = [](float t) {
    return Four{0, 1, 0, 0} +
           t * (Four{-0.5F, 0, 0.5F, 0} +
                t * (Four{1, -2.5F, 2, -0.5F} + t * Four{-0.5F, 1.5F, -1.5F, 0.5F}));
  };
  for (size_t i = 0; i < n; ++i) {
    const auto column = static_cast<int32_t>(x[i]), row = static_cast<int32_t>(y[i]);
    const float* const corner = plane + (row - 1) * stride + (column - 1);
    const Four down = weights(y[i] - static_cast<float>(row));
    Four sums{};
#pragma GCC unroll 4
    for (size_t k = 0; k < 4; ++k) {
      Four line;
      __builtin_memcpy(&line, corner + k * stride, sizeof line);
      sums += down[k] * line;
    }
    sums *= weights(x[i] - static_cast<float>(column));
    values[i] = (sums[0] + sums[2]) + (sums[1] + sums[3]);
  }
}

inline void vote(float* histograms, size_t stride, int32_t bins, float bins_per_turn,
                 const float* turns, const float* lengths, size_t n) {
  sweep<float>(n, [=](size_t i, size_t count) {
    const Floats place = load(turns + i, count) * bins_per_turn, length = load(lengths + i, count);
    const Ints whole = __builtin_convertvector(place, Ints);
    const Floats upper_share = length * (place - __builtin_convertvector(whole, Floats));
    const Floats lower_share = length - upper_share;
    const auto wrapped = [=](Ints bin) { return bin >= bins ? bin - bins : bin; };
    const Ints lower = wrapped(wrapped(whole)), upper = wrapped(lower + 1);
    for (size_t k = 0; k < count; ++k) {
      float* histogram = histograms + (i + k) * stride;
      histogram[lower[k]] = lower_share[k];
      histogram[upper[k]] = bins == 1 ? length[k] : upper_share[k];
    }
  });
}

inline size_t extrema(uint32_t* indices, const float* x, const float* const* others,
                      size_t other_count, size_t n) {
  size_t found = 0;
  sweep<float>(n, [&](size_t i, size_t count) __attribute__((always_inline)) {
    const Floats own = load(x + i, count);
    Floats low = broadcast(infinity), high = -low;
    const auto outside_after = [&](size_t begin, size_t end) __attribute__((always_inline)) {
      for (size_t k = begin; k < end; ++k) {
        const Floats other = load(others[k] + i, count);
        low = lesser(low, other);
        high = greater(high, other);
      }
      return lanes_above(greater(own - high, low - own), 0);
    };
    if (outside_after(0, 4) == 0) return;
    for (uint32_t bits = outside_after(4, other_count); bits != 0; bits &= bits - 1)
      indices[found++] = i + __builtin_ctz(bits);
  });
  return found;
}

inline void gather(float* __restrict y, const float* x, const uint32_t* indices, size_t n) {
  for (size_t i = 0; i < n; ++i) y[i] = x[indices[i]];
}

inline void copy_runs(float* y, const float* x, const uint32_t* starts, size_t unit, size_t count,
                      size_t length) {
  for (size_t k = 0; k < count; ++k)
    map(y + k * length, x + starts[k] * unit, length, [](Floats v) { return v; });
}

}  // namespace
}  // namespace mercer::simd
