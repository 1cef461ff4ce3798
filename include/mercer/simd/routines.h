// The table of vector routines. src/simd/routines.cpp fills one table per instruction set.
//
// Only pointers and sizes cross this boundary, and this header defines no function: an inline
// function compiled for AVX-512 could be the copy that the linker keeps for the whole program.
// No routine reads or writes past the sizes that it is given.
#pragma once

#include <cstddef>
#include <cstdint>

namespace mercer::simd {

using std::size_t;

/// c(i, j) = scale * sum over p of term(a(i, p), b(p, j)), added to c if `accumulate`.
/// b(p, j) is at b[j / panel * b_panel_stride + p * b_stride + j % panel], and can be read up to
/// the next whole vector of columns.
template <class T>
struct Block {
  size_t rows, cols, depth;
  const T* a;
  size_t a_stride;
  const T* b;
  size_t b_stride, b_panel_stride;
  T* c;
  size_t c_stride;
  T scale;
  bool accumulate;
};

template <class T>
using BlockRoutine = void (*)(const Block<T>&);

template <class T>
struct BlockRoutines {
  size_t lanes;  ///< elements in a vector
  size_t panel;  ///< columns in a tile
  /// For uint32_t, each element is four values below 128 and the term is their dot product.
  BlockRoutine<T> product;
  /// out(i, j) = in(i, j)
  void (*copy)(const T* in, size_t in_stride, size_t rows, size_t cols, T* out, size_t out_stride);
  /// out(j, i) = in(i, j)
  void (*transpose)(const T* in, size_t in_stride, size_t rows, size_t cols, T* out,
                    size_t out_stride);
};

template <class T>
struct RealRoutines {
  T (*sum)(const T* x, size_t n);
  T (*dot)(const T* x, const T* y, size_t n);
  /// y += factor * x
  void (*add_scaled)(T* y, T factor, const T* x, size_t n);
  /// y = factor * x + offset
  void (*affine)(T* y, T factor, const T* x, T offset, size_t n);
  /// y += the part of A x that comes from rows [first, last) of a symmetric n x n matrix A, of
  /// which only the upper triangle is read.
  void (*symmetric_rows)(const T* a, size_t stride, size_t n, size_t first, size_t last, const T* x,
                         T* y);
};

/// Products whose factors are rounded to bfloat16: a float's upper 16 bits. A pair of them travels
/// in the 32 bits of one float, the first in the lower half. An odd last value is paired with 0.
struct Bfloat16Routines {
  /// out(i, j) = the pair in(i, 2j), in(i, 2j + 1)
  void (*pair_columns)(const float* in, size_t in_stride, size_t rows, size_t cols, float* out,
                       size_t out_stride);
  /// out(i, j) = the pair in(2i, j), in(2i + 1, j)
  void (*pair_rows)(const float* in, size_t in_stride, size_t rows, size_t cols, float* out,
                    size_t out_stride);
  /// The term is the dot product of two pairs.
  BlockRoutine<float> product;
};

/// Winograd's algorithm interpolates at 0, +-1 / this, +-this and infinity; see
/// linalg/convolution.h. The usual 1 and 2 would magnify rounding errors more.
constexpr float winograd_point = 1.5F;

/// A run of the 4x4 tiles that cover some maps, counted map by map and row by row. A map is a
/// dense height x width x channels array. Element e of the 36 in the spectrum of the run's tile t
/// is at e * element_stride + t * channels.
struct Tiles {
  size_t height, width, channels;
  size_t first, count;
  size_t element_stride;
};

struct WinogradRoutines {
  /// B^T d B for the 6x6 window d around each tile, which is 0 outside the map.
  void (*from_windows)(const Tiles& tiles, const float* maps, float* spectra);
  /// Each tile becomes A^T m A.
  void (*to_tiles)(const Tiles& tiles, const float* spectra, float* maps);
  /// The transpose of to_tiles.
  void (*from_tiles)(const Tiles& tiles, const float* maps, float* spectra);
  /// The transpose of from_windows, added to the maps.
  void (*add_to_windows)(const Tiles& tiles, const float* spectra, float* maps);
};

/// On dense rows x cols arrays.
struct LayerRoutines {
  /// y(i, j) = r[i] exp(alpha (s(i, j) / r[i] - 1))
  void (*respond)(float* y, const float* s, const float* r, float alpha, size_t rows, size_t cols);
  /// Turns g, the gradient at that y, into the gradient at s, and writes the gradient at r.
  void (*respond_backward)(float* g, float* at_r, const float* s, const float* r, float alpha,
                           size_t rows, size_t cols);
  /// y(i, j) = factors[i] x(i, j), added to y if `accumulate`.
  void (*scale_rows)(float* y, const float* factors, const float* x, bool accumulate, size_t rows,
                     size_t cols);
  /// The sums over i of x(i, j), followed by those of x(i, j) y(i, j).
  void (*column_sums)(float* sums, const float* x, const float* y, size_t rows, size_t cols);
  /// z(i, j) = a[j] x(i, j) + b[j] y(i, j) + c[j]
  void (*mix_columns)(float* z, const float* a, const float* x, const float* b, const float* y,
                      const float* c, size_t rows, size_t cols);
};

/// Some of the rows of x, with the weights w(s, t) = u[t] v(s, t). Both matrices are dense.
struct WeightedRows {
  const uint32_t* listed;
  size_t count;
  const float* x;
  size_t rows, cols;
  const float* u;
  const float* v;
};

/// Gradients around a point: their offsets from it, their directions and their votes.
struct GradientVotes {
  float *dx, *dy, *turns, *votes;
  size_t count;
};

/// Gradients side by side. Number j votes with weight * weights[j] * lengths[j].
struct GradientLine {
  float first_dx, dy, weight;
  const float *weights, *lengths, *turns;
  size_t count;
};

/// A histogram of side x side squares, with 8 bins of directions in each. A gradient falls at
///   column = middle + cosine dx + sine dy,  row = middle - sine dx + cosine dy,
///   bin = 8 (turns - direction), modulo 8.
/// A bin has eight sums: for the square's corners row by row at this bin, then at the next.
struct TurnedHistogram {
  static constexpr size_t bins = 8;
  float* sums;
  int32_t side;
  float middle, cosine, sine, direction;
};

constexpr size_t most_places = 5, band_width = 32;

/// A row of square patches on dense planes of pixels; see descriptors/patch_sums.h.
struct PatchRow {
  const float* weights;
  const uint32_t* entries[3];  ///< each pixel's row in one table, or in three
  size_t width;
  const float* places;  ///< size x most_places
  size_t size, first, step, count;
  float* scratch;  ///< width x most_places x band_width
};

/// A pixel's band_width features are the product of its rows in the tables.
struct FeatureBand {
  size_t places;
  const float* tables[3];
};

/// An index and the value that won it.
struct Choice {
  size_t index;
  double value;
};

/// The arrays of an SMO problem; see classifiers/smo.h.
struct SmoArrays {
  size_t size;
  float* gradient;
  const float* rise_barrier;  ///< 0 where the variable can rise, infinity elsewhere
  const float* fall_barrier;  ///< 0 where it can fall, infinity elsewhere
  const float* diagonal;
};

struct Extremes {
  Choice steepest_rise;  ///< the largest gradient among variables that can rise
  double steepest_fall;  ///< the smallest among those that can fall
};

struct Summary {
  double sum, squares;
  float low, high;
  bool whole;  ///< no value has a fraction
};

struct SecularSums {
  double value, slope;
};

struct Routines {
  BlockRoutines<float> float_blocks;
  BlockRoutines<double> double_blocks;
  BlockRoutines<uint32_t> byte_blocks;
  RealRoutines<float> floats;
  RealRoutines<double> doubles;
  Bfloat16Routines bfloat16;           ///< only for a processor with the instructions
  Bfloat16Routines emulated_bfloat16;  ///< the same bits, slowly
  WinogradRoutines winograd;
  LayerRoutines layers;

  BlockRoutine<float> absolute_difference;  ///< |a - b|
  BlockRoutine<float> root_difference;      ///< |a - b|^(1/2)
  BlockRoutine<float> minimum;              ///< min(a, b)
  BlockRoutine<float> harmonic_mean;        ///< 2ab / (a + b), or 0
  BlockRoutine<float> chi_squared;          ///< (a - b)^2 / (a + b), or 0

  /// y = exp(factor * x + offset); results too small for a normal float become 0.
  void (*exp)(float* y, float factor, const float* x, float offset, size_t n);
  /// x = sign(x) |x|^power
  void (*signed_power)(float* x, float power, size_t n);
  /// x = log(x), for normal, positive x
  void (*log)(float* x, size_t n);
  /// x = tanh(x)
  void (*tanh)(float* x, size_t n);
  /// x = cos(x)
  void (*cos)(float* x, size_t n);
  /// x = max(x, y)
  void (*raise_to)(float* x, const float* y, size_t n);
  /// x = min(max(x, low), high)
  void (*clamp)(float* x, float low, float high, size_t n);
  /// y = a * b
  void (*multiply)(float* y, const float* a, const float* b, size_t n);
  float (*largest_magnitude)(const float* x, size_t n);
  Summary (*summary)(const float* x, size_t n);
  /// q = round(factor * x) + 64
  void (*quantize)(uint8_t* q, float factor, const float* x, size_t n);
  /// x = factor * (q - 64)
  void (*restore)(float* x, float factor, const uint8_t* q, size_t n);
  /// q = 255 x. Returns whether from_bytes gives x back.
  bool (*to_bytes)(uint8_t* q, const float* x, size_t n);
  /// x = q / 255
  void (*from_bytes)(float* x, const uint8_t* q, size_t n);
  /// q = round(factor * x), and x = factor * q
  void (*to_shorts)(int16_t* q, float factor, const float* x, size_t n);
  void (*from_shorts)(float* x, float factor, const int16_t* q, size_t n);
  /// x . y, and y += factor * x, for floats x and doubles y
  double (*wide_dot)(const float* x, const double* y, size_t n);
  void (*wide_add_scaled)(double* y, double factor, const float* x, size_t n);

  /// Each row x becomes softmax(factor * (x + bias)). Returns the sum of the rows' log-sum-exp.
  double (*softmax_rows)(float* x, size_t rows, size_t cols, const float* bias, float factor);
  /// For each row of x, the first largest element of that row + bias.
  void (*largest)(Choice* winners, const float* x, size_t rows, size_t cols, const float* bias);
  /// y[i] = the squared length of row i.
  void (*squared_norms)(float* y, const float* x, size_t stride, size_t rows, size_t cols);
  /// Writes the indices at which x > threshold and returns their number.
  size_t (*indices_above)(uint32_t* indices, const float* x, float threshold, size_t n);
  /// For each of `sums` rows s: y(s, .) = sum over the listed t of w(s, t) x(t, .), and masses[s] =
  /// the sum of those w(s, t).
  void (*weighted_rows)(float* y, float* masses, size_t sums, const WeightedRows& rows);
  /// Each row of y = that row of x - origin, followed by its squares if `with_squares`.
  void (*offsets)(float* y, size_t y_stride, const float* x, size_t x_stride, size_t rows,
                  size_t cols, const float* origin, bool with_squares);
  /// The n sums of q x and the n of q x^2 become those of q u and of q (u^2 - 1) / sqrt 2, where
  /// u = (x - mean) precision.
  void (*fisher_terms)(float* sums, float sum_q, const float* mean, const float* precision,
                       size_t n);
  /// Divides each row by sqrt(floor^2 + its squared length) or, if not `euclidean`, by floor + its
  /// sum. Writes the divisors to `norms`, unless that is null.
  void (*normalize_rows)(float* x, size_t rows, size_t cols, bool euclidean, float floor,
                         float* norms);
  /// y[i] = x[indices[i]]
  void (*gather)(float* y, const float* x, const uint32_t* indices, size_t n);
  /// y = the `count` runs of `length` values that start at x + starts[k] * unit, one after another.
  void (*copy_runs)(float* y, const float* x, const uint32_t* starts, size_t unit, size_t count,
                    size_t length);

  /// y[i] = sum over k of taps[k] x[i + k * step]
  void (*filter)(float* y, size_t n, const float* x, size_t step, const float* taps,
                 size_t tap_count);
  /// values[i] = the plane at (x[i], y[i]), by cubic convolution of the 4x4 pixels around it.
  void (*interpolate)(float* values, const float* plane, size_t stride, const float* x,
                      const float* y, size_t n);
  /// (x, y) becomes (length, angle), the angle in turns from 0 to 1.
  void (*polar)(float* x, float* y, size_t n);

  /// Histogram i starts at histograms + i * stride, has `bins` bins and is empty. It receives
  /// lengths[i], shared between the two bins around turns[i] * bins_per_turn, modulo `bins`.
  void (*vote)(float* histograms, size_t stride, int32_t bins, float bins_per_turn,
               const float* turns, const float* lengths, size_t n);
  /// Each array must have room for 16 values more than it gets.
  void (*append_line)(GradientVotes& gradients, const GradientLine& line);
  /// Shares each vote among a bin's eight sums, by its nearness to each.
  void (*trilinear_votes)(const TurnedHistogram& histogram, const GradientVotes& gradients);
  /// Row j of k gets band.places x band.places x band_width values: k(p, q, i) = the sum over
  /// patch j of places(y, p) places(x, q) weight(y, x) feature_i(y, x).
  void (*patch_sums)(float* k, size_t k_stride, const PatchRow& row, const FeatureBand& band);
  /// Writes the indices at which x lies outside the range of others[0], others[1], ... and returns
  /// their number. There are at least four others, and those should rule out most.
  size_t (*extrema)(uint32_t* indices, const float* x, const float* const* others,
                    size_t other_count, size_t n);

  /// gradient -= step * (row_i - row_j), then the extremes of the new gradient.
  Extremes (*smo_update)(const SmoArrays& smo, float step, const float* row_i, const float* row_j);
  /// The falling partner of variable i that promises the largest gain.
  Choice (*smo_largest_gain)(const SmoArrays& smo, size_t i, const float* row_i);
  /// The sums of w / (pole - x) and of w / (pole - x)^2.
  SecularSums (*secular_sums)(const double* weights, const double* poles, double x, size_t n);
};

}  // namespace mercer::simd
