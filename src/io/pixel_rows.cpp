#include "pixel_rows.h"

#include <atomic>

#include "mercer/linalg/product.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

/// The mean squared difference between values `lag` apart, over the first rows.
double roughness(const Matrix<float>& rows, size_t lag) {
  double total = 0;
  for (size_t i = 0; i < std::min<size_t>(rows.rows(), 64); ++i) {
    for (size_t j = lag; j < rows.cols(); ++j) total += std::pow(rows(i, j) - rows(i, j - lag), 2);
  }
  return total / static_cast<double>(rows.cols() - lag);
}

/// A pixel resembles the one below it more than the one three lines down. Interleaved, the lag
/// of one planar line leads elsewhere, and that of three lines leads to the pixel below.
bool is_plainly_interleaved(const Matrix<float>& rows, Shape shape) {
  if (shape.height < 8 || shape.width < 8) return false;
  const auto lines_apart = [&](size_t lines) { return roughness(rows, lines * shape.width); };
  return lines_apart(shape.channels) < 0.9 * lines_apart(1) &&
         lines_apart(shape.channels) < 0.9 * lines_apart(shape.channels + 1);
}

}  // namespace

void make_planar(Matrix<float>& rows, Shape shape, PixelLayout layout, const std::string& name) {
  if (shape.channels == 1) return;
  require(layout != PixelLayout::detect || !is_plainly_interleaved(rows, shape), name,
          " seems to store images pixel by pixel (R, G, B, R, ...), not plane by plane; say which "
          "with --layout interleaved or --layout planar");
  if (layout != PixelLayout::interleaved) return;
  for_each_row(rows.rows(), rows.cols(), [&](size_t i) {
    const std::vector<float> pixels(rows.row(i).begin(), rows.row(i).end());
    copy(transposed(View(pixels.data(), shape.area(), shape.channels)),
         View(rows.row(i).data(), shape.channels, shape.area()));
  });
}

void scale_bytes(Matrix<float>& rows, bool known_bytes) {
  std::atomic<bool> above_one = known_bytes, outside = false;
  for_each_row(rows.rows(), rows.cols(), [&](size_t i) {
    if (outside) return;
    const float peak = simd::largest_magnitude(rows.row(i));
    if (peak >= 2) above_one = true;
    if (peak > 255 || std::ranges::count_if(rows.row(i), [](float value) { return value < 0; }) > 0)
      outside = true;
  });
  if (!above_one || outside) return;
  for_each_row(rows.rows(), rows.cols(), [&](size_t i) {
    for (float& value : rows.row(i)) value /= 255;
  });
}

}  // namespace mercer
