// The product of bytes below 128, four to a word.
#pragma once

#include "blocks.h"

namespace mercer::simd {
namespace {

#if defined(__AVX2__) && !defined(__AVX512F__)

// AVX2 multiplies bytes only into 16-bit sums of pairs, and widening those would take a second
// multiplication. But two such sums still fit 16 bits. So each word, low + 2^16 high, is added up
// as it is, and the highs apart. Twice the sums leave registers for half the rows.
constexpr size_t byte_tile_rows = tile_rows / 2;

inline Vector<uint16_t> pair_products(uint32_t a, const uint32_t* b) {
  return Vector<uint16_t>(_mm256_maddubs_epi16(__m256i(broadcast(a)), __m256i(load(b))));
}

template <size_t Width>
void byte_tile(const Block<uint32_t>& block, size_t row, size_t col, const uint32_t* b) {
  constexpr size_t n = lanes<uint32_t>;
  const size_t rows = lesser(byte_tile_rows, block.rows - row), depth = block.depth,
               b_stride = block.b_stride;
  const uint32_t* a[byte_tile_rows];
  for (size_t i = 0; i < byte_tile_rows; ++i)
    a[i] = block.a + (row + lesser(i, rows - 1)) * block.a_stride;
  Words words[byte_tile_rows * Width] = {}, highs[byte_tile_rows * Width] = {};
  const auto add = [&](size_t p, bool and_next) __attribute__((always_inline)) {
#pragma GCC unroll 6
    for (size_t k = 0; k < byte_tile_rows * Width; ++k) {
      const uint32_t* const column = b + k % Width * n;
      auto pairs = pair_products(a[k / Width][p], column);
      if (and_next) pairs += pair_products(a[k / Width][p + 1], column + b_stride);
      words[k] += Words(pairs);
      highs[k] += Words(pairs) >> 16;
    }
  };
  size_t p = 0;
  for (; p + 1 < depth; p += 2, b += 2 * b_stride) add(p, true);
  if (p < depth) add(p, false);
#pragma GCC unroll 6
  for (size_t k = 0; k < byte_tile_rows * Width; ++k) {
    if (k / Width >= rows) break;
    const size_t left = col + k % Width * n;
    put(block.c + (row + k / Width) * block.c_stride + left,
        block.scale * (words[k] - (highs[k] << 16) + highs[k]), lesser(n, block.cols - left),
        block.accumulate);
  }
}

inline void byte_product(const Block<uint32_t>& block) {
  for (size_t row = 0; row < block.rows; row += byte_tile_rows) {
    const uint32_t* b = block.b;
    for (size_t col = 0; col < block.cols; col += 2 * lanes<uint32_t>, b += block.b_panel_stride)
      (block.cols - col > lanes<uint32_t> ? byte_tile<2> : byte_tile<1>)(block, row, col, b);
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
