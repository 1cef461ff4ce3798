// The register tile behind every matrix product and Gram block, and transposition.
#pragma once

#include "vector.h"

namespace mercer::simd {
namespace {

// Six rows of sums, one row of b and one element of a just fill the registers.
constexpr size_t tile_rows = 6;
constexpr size_t tile_vectors = registers / 8;
template <class T>
constexpr size_t panel_width = tile_vectors * lanes<T>;

struct Product {
  template <class V>
  static V add(V sum, V a, V b) {
    return sum + a * b;
  }
};

struct AbsoluteDifference {
  static Floats add(Floats sum, Floats a, Floats b) { return sum + magnitude(a - b); }
};

struct RootDifference {
  static Floats add(Floats sum, Floats a, Floats b) { return sum + square_root(magnitude(a - b)); }
};

struct Minimum {
  static Floats add(Floats sum, Floats a, Floats b) { return sum + lesser(a, b); }
};

struct HarmonicMean {
  static Floats add(Floats sum, Floats a, Floats b) {
    return sum + 2 * a * b / (a + b + __FLT_MIN__);
  }
};

struct ChiSquared {
  static Floats add(Floats sum, Floats a, Floats b) {
    return sum + (a - b) * (a - b) / (a + b + __FLT_MIN__);
  }
};

/// finish(sums, i, j) gives c's values from row i and column j on.
template <class T, class Term, size_t Width, class Finish>
void tile(const Block<T>& block, size_t row, size_t col, const T* b, Finish finish) {
  const size_t rows = lesser(tile_rows, block.rows - row);
  const size_t last_count = lesser(lanes<T>, block.cols - col - (Width - 1) * lanes<T>);
  const size_t depth = block.depth, b_stride = block.b_stride, c_stride = block.c_stride;
  T* const c = block.c + row * c_stride + col;

  const T* a[tile_rows];
  Vector<T> sums[tile_rows][Width];
#pragma GCC unroll 6
  for (size_t i = 0; i < tile_rows; ++i) {
    const size_t source = lesser(i, rows - 1);  // A short tile repeats its last row.
    a[i] = block.a + (row + source) * block.a_stride;
#pragma GCC unroll 4
    for (size_t j = 0; j < Width; ++j) {
      sums[i][j] = Vector<T>{};
      __builtin_prefetch(c + source * c_stride + j * lanes<T>, 1);
    }
  }

  for (size_t p = 0; p < depth; ++p, b += b_stride) {
    Vector<T> b_row[Width];
#pragma GCC unroll 4
    for (size_t j = 0; j < Width; ++j) b_row[j] = load(b + j * lanes<T>);
#pragma GCC unroll 6
    for (size_t i = 0; i < tile_rows; ++i) {
      const Vector<T> a_value = broadcast(a[i][p]);
#pragma GCC unroll 4
      for (size_t j = 0; j < Width; ++j) sums[i][j] = Term::add(sums[i][j], a_value, b_row[j]);
    }
  }

  const bool accumulate = block.accumulate;
#pragma GCC unroll 6
  for (size_t i = 0; i < tile_rows; ++i) {
    if (i >= rows) break;
#pragma GCC unroll 4
    for (size_t j = 0; j < Width; ++j) {
      T* const out = c + i * c_stride + j * lanes<T>;
      const size_t count = j + 1 == Width ? last_count : lanes<T>;
      const Vector<T> before = accumulate ? load(out, count) : Vector<T>{};
      store(out, before + finish(sums[i][j], row + i, col + j * lanes<T>), count);
    }
  }
}

template <class T, class Term, size_t Width = tile_vectors, class Finish>
void narrowest_tile(const Block<T>& block, size_t row, size_t col, const T* b, Finish finish) {
  if constexpr (Width > 1) {
    if (block.cols - col <= (Width - 1) * lanes<T>)
      return narrowest_tile<T, Term, Width - 1>(block, row, col, b, finish);
  }
  tile<T, Term, Width>(block, row, col, b, finish);
}

/// Asks for columns [begin, end) of the tile of a that starts at `row`.
template <class T>
void prefetch_rows(const Block<T>& block, size_t row, size_t begin, size_t end) {
  for (size_t p = begin; p < end; p += 64 / sizeof(T)) {
#pragma GCC unroll 6
    for (size_t i = row; i < row + tile_rows; ++i)
      __builtin_prefetch(block.a + i * block.a_stride + p, 0, 2);
  }
}

// Six rows of a stay in the first-level cache while the panels of b stream from the second. Long
// rows may come from memory, so each tile asks for a share of the next six.
template <class T, class Term, class Finish>
void all_tiles(const Block<T>& block, Finish finish) {
  constexpr size_t panel = panel_width<T>;
  const size_t share =
      block.depth < 256 || block.cols < 4 * panel ? 0 : block.depth * panel / block.cols;
  for (size_t row = 0; row < block.rows; row += tile_rows) {
    const T* b = block.b;
    for (size_t col = 0, p = 0; col < block.cols;
         col += panel, b += block.b_panel_stride, p += share) {
      prefetch_rows(block, row + tile_rows, p, p + share);
      narrowest_tile<T, Term>(block, row, col, b, finish);
    }
  }
}

template <class T, class Term>
void block_of(const Block<T>& block) {
  all_tiles<T, Term>(
      block, [scale = block.scale](Vector<T> sums, size_t, size_t) { return scale * sums; });
}

template <class T>
void copy(const T* in, size_t in_stride, size_t rows, size_t cols, T* out, size_t out_stride) {
  for (size_t i = 0; i < rows; ++i, in += in_stride, out += out_stride)
    sweep<T>(cols, [=](size_t j, size_t count) { store(out + j, load(in + j, count), count); });
}

// log2(lanes) rounds of interleaving transpose a square of registers.
template <class T>
[[gnu::always_inline]] inline void transpose_square(const T* in, size_t in_stride, size_t rows,
                                                    size_t cols, T* out, size_t out_stride) {
  constexpr size_t n = lanes<T>;
  Vector<T> v[n];
#pragma GCC unroll 16
  for (size_t i = 0; i < n; ++i) v[i] = i < rows ? load(in + i * in_stride, cols) : Vector<T>{};
#pragma GCC unroll 4
  for (size_t round = 0; round < __builtin_ctzl(n); ++round) {
    Vector<T> mixed[n];
#pragma GCC unroll 8
    for (size_t i = 0; i < n / 2; ++i) {
      mixed[2 * i] = interleave<T, 0>(v[i], v[i + n / 2], std::make_index_sequence<n>{});
      mixed[2 * i + 1] = interleave<T, n / 2>(v[i], v[i + n / 2], std::make_index_sequence<n>{});
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < n; ++i) v[i] = mixed[i];
  }
#pragma GCC unroll 16
  for (size_t j = 0; j < n; ++j) {
    if (j < cols) store(out + j * out_stride, v[j], rows);
  }
}

// A colour image's three channels would leave most of a square empty. The compiler vectorises
// these.
template <class T>
void split_triples(const T* in, size_t n, T* __restrict a, T* __restrict b, T* __restrict c) {
  for (size_t i = 0; i < n; ++i) {
    a[i] = in[3 * i];
    b[i] = in[3 * i + 1];
    c[i] = in[3 * i + 2];
  }
}

template <class T>
void join_triples(const T* in, size_t in_stride, size_t n, T* __restrict out) {
  for (size_t i = 0; i < n; ++i) {
    for (size_t k = 0; k < 3; ++k) out[3 * i + k] = in[k * in_stride + i];
  }
}

template <class T>
void transpose(const T* in, size_t in_stride, size_t rows, size_t cols, T* out, size_t out_stride) {
  if (cols == 3 && in_stride == 3)
    return split_triples(in, rows, out, out + out_stride, out + 2 * out_stride);
  if (rows == 3 && out_stride == 3) return join_triples(in, in_stride, cols, out);
  if ((cols == 1 && in_stride == 1) || (rows == 1 && out_stride == 1))
    return copy(in, 0, 1, rows * cols, out, 0);
  sweep<T>(rows, [=](size_t i, size_t height) {
    sweep<T>(cols, [=](size_t j, size_t width) {
      transpose_square(in + i * in_stride + j, in_stride, height, width, out + j * out_stride + i,
                       out_stride);
    });
  });
}

template <class T, BlockRoutine<T> Multiply = block_of<T, Product>>
constexpr BlockRoutines<T> block_routines{lanes<T>, panel_width<T>, Multiply, copy<T>,
                                          transpose<T>};

}  // namespace
}  // namespace mercer::simd
