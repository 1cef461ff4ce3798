#include "mercer/linalg/product.h"

#include "mercer/core/cancel.h"
#include "mercer/core/parallel.h"
#include "mercer/linalg/scratch.h"

namespace mercer {
namespace {

constexpr size_t block_depth = 512, most_row_bytes = 1024;
constexpr size_t strip_height = 96, diagonal_height = 12;
// Below this many terms, waking another thread costs more than it saves.
constexpr size_t least_parallel_work = 1UZ << 20;

/// A packed block of b must stay in the second-level cache. It takes 512 kB with AVX-512, whose
/// processors have at least twice that, and otherwise 256 kB.
template <class T>
size_t block_width() {
  return most_row_bytes / sizeof(T) / (simd::level() == simd::Level::avx512 ? 1 : 2);
}

template <class T>
void copy_here(Factor<T> in, View<T> out) {
  const ConstView<T> from = in.stored;
  const simd::BlockRoutines<T>& routines = simd::blocks<T>();
  (in.flipped ? routines.transpose : routines.copy)(from.data(), from.stride(), from.rows(),
                                                    from.cols(), out.data(), out.stride());
}

/// The elements that hold `depth` values of the summed dimension: bfloat16 values go in pairs.
size_t stored_depth(size_t depth, Precision precision) {
  return precision == Precision::full ? depth : divide_up(depth, 2);
}

simd::BlockRoutine<float> float_product(Precision precision) {
  return precision == Precision::full ? simd::blocks<float>().product : simd::bfloat16().product;
}

enum class Side { left, right };

/// Copies a part of a factor into the form that the block routine reads.
template <class T>
void lay_out(Factor<T> in, Side side, Precision precision, View<T> out) {
  if (precision == Precision::full) return copy_here(in, out);
  if constexpr (std::is_same_v<T, float>) {
    thread_local Scratch scratch;
    const ConstView<float> from = in.stored;
    const View<float> pairs = in.flipped ? scratch.view(out.cols(), out.rows()) : out;
    const bool sums_columns = (side == Side::left) != in.flipped;
    (sums_columns ? simd::bfloat16().pair_columns : simd::bfloat16().pair_rows)(
        from.data(), from.stride(), from.rows(), from.cols(), pairs.data(), pairs.stride());
    if (in.flipped) copy_here(transposed(pairs), out);
  }
}

/// Lays b out as panels one tile wide, each contiguous, the last padded with zeros.
template <class T>
void pack(Factor<T> b, Precision precision, size_t panel, T* panels) {
  const size_t depth = stored_depth(b.rows(), precision);
  for (size_t left = 0; left < b.cols(); left += panel, panels += depth * panel) {
    const size_t width = std::min(panel, b.cols() - left);
    if (width < panel) std::fill_n(panels, depth * panel, T{});
    lay_out<T>(b.block(0, left, b.rows(), width), Side::right, precision,
               {panels, depth, width, panel});
  }
}

/// One thread's share: c is at most block_width wide. Its first `full_rows` rows are wanted whole;
/// each later one may begin a column further right.
template <class T>
void sum_block(simd::BlockRoutine<T> routine, Factor<T> a, Factor<T> b, View<T> c, Update update,
               Precision precision, ptrdiff_t full_rows) {
  thread_local Buffer<T> panels(block_depth * most_row_bytes / sizeof(T));
  thread_local Buffer<T> strip(strip_height * block_depth);
  const simd::BlockRoutines<T>& routines = simd::blocks<T>();
  const bool rounded = precision != Precision::full;
  // Packing does not pay when b is used only once or twice.
  const bool in_place = !rounded && !b.flipped && c.rows() <= 12 && c.cols() % routines.lanes == 0;

  for (size_t first = 0; first < a.cols(); first += block_depth) {
    throw_if_cancelled();
    const size_t terms = std::min(block_depth, a.cols() - first);
    const size_t depth = stored_depth(terms, precision);
    const Factor<T> right = b.block(first, 0, terms, c.cols());
    if (!in_place) pack(right, precision, routines.panel, panels.data());
    const size_t panel_stride = in_place ? routines.panel : depth * routines.panel;
    for (size_t top = 0, height = 0; top < c.rows(); top += height) {
      const ptrdiff_t past_diagonal = static_cast<ptrdiff_t>(top) - full_rows;
      const size_t skipped = std::max<ptrdiff_t>(0, past_diagonal) / routines.panel;
      height = std::min(past_diagonal < 0 ? strip_height : diagonal_height, c.rows() - top);
      const Factor<T> part = a.block(top, first, height, terms);
      ConstView<T> left = part.stored;
      if (a.flipped || rounded) {
        lay_out<T>(part, Side::left, precision, {strip.data(), height, depth});
        left = {strip.data(), height, depth};
      }
      routine({.rows = height,
               .cols = c.cols() - skipped * routines.panel,
               .depth = depth,
               .a = left.data(),
               .a_stride = left.stride(),
               .b = (in_place ? right.stored.data() : panels.data()) + skipped * panel_stride,
               .b_stride = in_place ? right.stored.stride() : routines.panel,
               .b_panel_stride = panel_stride,
               .c = &c(top, skipped * routines.panel),
               .c_stride = c.stride(),
               .scale = static_cast<T>(update.scale),
               .accumulate = update.accumulate || first > 0});
    }
  }
}

void require_conforming(size_t a_rows, size_t a_cols, size_t b_rows, size_t b_cols, size_t c_rows,
                        size_t c_cols) {
  require(a_cols == b_rows && a_rows == c_rows && b_cols == c_cols, "cannot multiply ", a_rows,
          " x ", a_cols, " by ", b_rows, " x ", b_cols, " into ", c_rows, " x ", c_cols);
}

template <class T>
Matrix<T> new_product(Factor<T> a, Factor<T> b, Update update) {
  auto c = Matrix<T>::uninitialized(a.rows(), b.cols());
  multiply(a, b, c, update);
  if (update.upper_only) mirror_upper<T>(c);
  return c;
}

template <class T>
void sum_blocks(simd::BlockRoutine<T> routine, Factor<T> a, Factor<T> b, View<T> c, Update update,
                Precision precision) {
  require_conforming(a.rows(), a.cols(), b.rows(), b.cols(), c.rows(), c.cols());
  if (c.rows() == 0 || c.cols() == 0) return;
  if (a.cols() == 0 && !update.accumulate) {
    for (size_t i = 0; i < c.rows(); ++i) std::fill_n(c.row(i).data(), c.cols(), T{});
  }
  const bool shared = thread_count() > 1 && c.rows() * c.cols() * a.cols() >= least_parallel_work;
  const size_t width = update.upper_only && c.cols() < 1024 ? 64 : block_width<T>();
  const size_t columns = divide_up(c.cols(), width);
  // Few columns of blocks are cut across as well, so that every thread stays busy to the end.
  const size_t cuts = shared ? std::min(divide_up(4 * thread_count(), columns),
                                        std::max(thread_count(), c.rows() / 256))
                             : 1;
  const auto task = [&](size_t k) {
    const size_t left = (columns - 1 - k / cuts) * width;  // a triangle's tallest blocks first
    const size_t cols = std::min(width, c.cols() - left);
    const size_t rows = update.upper_only ? std::min(c.rows(), left + cols) : c.rows();
    const size_t share = round_up(divide_up(rows, cuts), 6);
    const size_t top = k % cuts * share;
    if (top >= rows) return;
    const size_t height = std::min(share, rows - top);
    sum_block(routine, a.block(top, 0, height, a.cols()), b.block(0, left, b.rows(), cols),
              c.block(top, left, height, cols), update, precision,
              update.upper_only ? left - top : height);
  };
  if (shared) return parallel_for(columns * cuts, task);
  for (size_t k = 0; k < columns; ++k) task(k);
}

}  // namespace

template <class T>
void sum_terms(simd::BlockRoutine<T> routine, Factor<T> a, Factor<T> b, View<T> c, Update update) {
  sum_blocks(routine, a, b, c, update, Precision::full);
}

template <class T>
void mirror_upper(View<T> matrix) {
  constexpr size_t side = 64;
  parallel_ranges(matrix.rows(), side, [&](size_t top, size_t bottom) {
    for (size_t left = 0; left < top; left += side) {
      copy_here<T>(transposed(matrix).block(top, left, bottom - top, side),
                   matrix.block(top, left, bottom - top, side));
    }
    for (size_t i = top; i < bottom; ++i) {
      for (size_t j = top; j < i; ++j) matrix(i, j) = matrix(j, i);
    }
  });
}

template <class T>
void copy(Factor<T> in, View<T> out) {
  require(in.rows() == out.rows() && in.cols() == out.cols(), "cannot copy between shapes");
  if (out.rows() * out.cols() < least_parallel_work) return copy_here(in, out);
  parallel_ranges(out.rows(), 64, [&](size_t begin, size_t end) {
    copy_here(in.block(begin, 0, end - begin, in.cols()), out.row_range(begin, end));
  });
}

void multiply(Factor<float> a, Factor<float> b, View<float> c, Update update, Precision precision) {
  sum_blocks(float_product(precision), a, b, c, update, precision);
}

void multiply(Factor<double> a, Factor<double> b, View<double> c, Update update) {
  sum_terms(simd::blocks<double>().product, a, b, c, update);
}

Matrix<float> product(Factor<float> a, Factor<float> b) { return new_product(a, b, {}); }
Matrix<double> product(Factor<double> a, Factor<double> b) { return new_product(a, b, {}); }

Matrix<float> symmetric_product(Factor<float> a) {
  return new_product(a, {a.stored, !a.flipped}, {.upper_only = true});
}

Matrix<double> symmetric_product(Factor<double> a) {
  return new_product(a, {a.stored, !a.flipped}, {.upper_only = true});
}

PackedMatrix::PackedMatrix(Factor<float> b, Precision precision)
    : rows_(b.rows()),
      cols_(b.cols()),
      precision_(precision),
      panel_(simd::blocks<float>().panel),
      routine_(float_product(precision)),
      panels_(stored_depth(rows_, precision) * round_up(cols_, panel_)) {
  pack(b, precision, panel_, panels_.data());
}

void multiply(ConstView<float> a, const PackedMatrix& b, View<float> c) {
  require_conforming(a.rows(), a.cols(), b.rows(), b.cols(), c.rows(), c.cols());
  if (c.rows() == 0 || c.cols() == 0) return;
  const size_t depth = stored_depth(b.rows(), b.precision_);
  if (b.precision_ != Precision::full) {
    thread_local Scratch scratch;
    const View<float> pairs = scratch.view(a.rows(), depth);
    lay_out<float>(a, Side::left, b.precision_, pairs);
    a = pairs;
  }
  const size_t width = round_up(block_depth * block_width<float>() / (depth + 1) + 1, b.panel_);
  for (size_t left = 0; left < c.cols(); left += width) {
    b.routine_({.rows = c.rows(),
                .cols = std::min(width, c.cols() - left),
                .depth = depth,
                .a = a.data(),
                .a_stride = a.stride(),
                .b = b.panels_.data() + left * depth,
                .b_stride = b.panel_,
                .b_panel_stride = b.panel_ * depth,
                .c = &c(0, left),
                .c_stride = c.stride(),
                .scale = 1,
                .accumulate = false});
  }
}

Matrix<float> product(ConstView<float> a, const PackedMatrix& b) {
  auto c = Matrix<float>::uninitialized(a.rows(), b.cols());
  parallel_ranges(a.rows(), 10 * strip_height, [&](size_t begin, size_t end) {
    multiply(a.row_range(begin, end), b, c.row_range(begin, end));
  });
  return c;
}

template void sum_terms(simd::BlockRoutine<float>, Factor<float>, Factor<float>, View<float>,
                        Update);
template void sum_terms(simd::BlockRoutine<uint32_t>, Factor<uint32_t>, Factor<uint32_t>,
                        View<uint32_t>, Update);
template void mirror_upper(View<float>);
template void mirror_upper(View<double>);
template void copy(Factor<float>, View<float>);
template void copy(Factor<double>, View<double>);

}  // namespace mercer
