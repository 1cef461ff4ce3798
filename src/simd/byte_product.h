// The product of bytes below 128, four to a word.
#pragma once

#include "blocks.h"

namespace mercer::simd {
namespace {

#if defined(__AVX2__) && !defined(__AVX512F__)

// AVX2 multiplies bytes only into 16-bit sums of pairs, and widening each would take a second
// multiplication. So the sums wrap around over a run of n bytes. With x = a - 64 and y = b - 64,
//
//   x . y = a . b - (64 sum x + 2048 n) - (64 sum y + 2048 n),
//
// and its 16 bits tell it exactly if |x|^2 and |y|^2 are below 2^15 (Cauchy and Schwarz).
using Halves = Vector<uint16_t>;

constexpr uint32_t middle_bytes = 0x40404040;
constexpr size_t longest_run = 128, most_rows = 96, most_cols = 256;

/// The bytes of b are signed.
inline Halves pair_products(Words a, Words b) {
  return Halves(_mm256_maddubs_epi16(__m256i(a), __m256i(b)));
}

inline Words signed_halves_added(Halves x) {
  return Words(_mm256_madd_epi16(__m256i(x), _mm256_set1_epi16(1)));
}

struct WrappingProduct {
  static Words add(Words sum, Words a, Words b) {
    // Given intrinsics, GCC puts all the multiplications first, and spills the tile.
    Words pairs;
    asm("vpmaddubsw %3, %2, %1; vpaddw %1, %0, %0" : "+x"(sum), "=&x"(pairs) : "x"(a), "x"(b));
    return sum;
  }
};

/// The sums of x and of x^2, in each half of each word.
struct Tally {
  void add(Words bytes) {
    const __m256i x = _mm256_sub_epi8(__m256i(bytes), __m256i(broadcast(middle_bytes)));
    const auto sizes = Words(_mm256_abs_epi8(x));
    sums += pair_products(broadcast(0x01010101U), Words(x));
    squares = Halves(_mm256_adds_epu16(__m256i(squares), __m256i(pair_products(sizes, sizes))));
  }

  Halves sums{}, squares{};
};

/// The brackets above for each row, or each column, of a run.
template <size_t Size>
struct Offsets {
  void set(size_t first, Halves sums, size_t depth, size_t count) {
    store(halves + first, Words(64 * sums + static_cast<uint16_t>(4096 * depth)), count);
    store(totals + first, 64 * signed_halves_added(sums) + static_cast<uint32_t>(8192 * depth),
          count);
  }

  uint32_t halves[Size], totals[Size];
  uint32_t largest_squares = 0;
};

inline Offsets<most_rows> row_offsets(const Block<uint32_t>& run) {
  Offsets<most_rows> offsets;
  for (size_t i = 0; i < run.rows; ++i) {
    Tally tally;
    sweep<uint32_t>(run.depth, [&](size_t p, size_t count) {
      const uint32_t* const a = run.a + i * run.a_stride + p;
      __builtin_prefetch(a + run.depth, 0, 2);  // for the next run
      tally.add(pad(load(a, count), count, middle_bytes));
    });
    const auto in_all_words = [](Halves x) {
      return Vector<uint32_t, 8>{lane_sum<uint32_t>(Words(x) & 65535),
                                 lane_sum<uint32_t>(Words(x) >> 16)};
    };
    const auto sums = in_all_words(tally.sums), squares = in_all_words(tally.squares);
    offsets.set(i, Halves(broadcast((sums[0] & 65535) | sums[1] << 16)), run.depth, 1);
    offsets.largest_squares = greater(offsets.largest_squares, greater(squares[0], squares[1]));
  }
  return offsets;
}

inline Offsets<most_cols> column_offsets(const Block<uint32_t>& run) {
  constexpr size_t panel = panel_width<uint32_t>;
  Offsets<most_cols> offsets;
  Halves largest{};
  sweep<uint32_t>(run.cols, [&](size_t j, size_t count) __attribute__((always_inline)) {
    const uint32_t* const b = run.b + j / panel * run.b_panel_stride + j % panel;
    Tally tally;
    for (size_t p = 0; p < run.depth; ++p)
      tally.add(pad(load(b + p * run.b_stride), count, middle_bytes));
    offsets.set(j, tally.sums, run.depth, lanes<uint32_t>);
    largest = greater(largest, tally.squares);
  });
  offsets.largest_squares = lane_max<uint16_t>(largest);
  return offsets;
}

/// In runs as long as the values allow.
inline void in_runs(Block<uint32_t> run) {
  constexpr uint32_t limit = 1U << 15;
  size_t left = run.depth;
  for (size_t length = longest_run; left > 0;) {
    run.depth = lesser(length, left);
    const auto rows = row_offsets(run);
    const auto cols = column_offsets(run);
    const uint32_t squares = greater(rows.largest_squares, cols.largest_squares);
    if (squares >= limit && run.depth > 1) {
      length = run.depth / 2;
      continue;
    }
    all_tiles<uint32_t, WrappingProduct>(
        run, [&, scale = run.scale](Words sums, size_t i, size_t j) {
          const Halves centred =
              Halves(sums) - Halves(broadcast(rows.halves[i])) - Halves(load(cols.halves + j));
          sums = signed_halves_added(centred) + rows.totals[i] + load(cols.totals + j);
          return scale == 1 ? sums : scale * sums;
        });
    if (2 * squares < limit) length = lesser(2 * length, longest_run);
    left -= run.depth;
    run.a += run.depth;
    run.b += run.depth * run.b_stride;
    run.accumulate = true;
  }
}

inline void byte_product(const Block<uint32_t>& block) {
  for (size_t i = 0; i < block.rows; i += most_rows) {
    for (size_t j = 0; j < block.cols; j += most_cols) {
      Block<uint32_t> part = block;
      part.rows = lesser(most_rows, block.rows - i);
      part.cols = lesser(most_cols, block.cols - j);
      part.a += i * block.a_stride;
      part.b += j / panel_width<uint32_t> * block.b_panel_stride;
      part.c += i * block.c_stride + j;
      in_runs(part);
    }
  }
}

#else

struct ByteProduct {
  static Words add(Words sum, Words a, Words b) {
#if defined(__AVX512F__)
    // Given the intrinsic, GCC copies every accumulator and spills the tile.
    asm("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
    return sum;
#elif defined(MERCER_ARM_DOT_PRODUCTS)
    // The intrinsic needs a flag, which GCC and zig spell differently.
    asm(".arch_extension dotprod\n udot %0.4s, %1.16b, %2.16b" : "+w"(sum) : "w"(a), "w"(b));
    return sum;
#else
    using Halves = Vector<uint16_t>;
    const auto pairs =
        Words((Halves(a) & 255) * (Halves(b) & 255) + (Halves(a) >> 8) * (Halves(b) >> 8));
    return sum + (pairs & 65535) + (pairs >> 16);
#endif
  }
};

constexpr BlockRoutine<uint32_t> byte_product = block_of<uint32_t, ByteProduct>;

#endif

}  // namespace
}  // namespace mercer::simd
