// Turning the rows of a table into images.
#include "samples.h"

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

/// Rows are planar unless the user or the training data says otherwise. Refuses those that
/// plainly are not; against the training data's word, that takes more than a few.
PixelLayout chosen_layout(const Matrix<float>& rows, Shape shape, PixelLayout trained,
                          const std::string& name) {
  if (trained == PixelLayout::interleaved) return trained;
  require(
      (trained == PixelLayout::planar && rows.rows() < 8) || !is_plainly_interleaved(rows, shape),
      name,
      " seems to store images pixel by pixel (R, G, B, R, ...), not plane by plane; say which "
      "with --layout interleaved or --layout planar");
  return PixelLayout::planar;
}

/// The stored value that stands for white. Test pixels are divided as the training pixels were,
/// however dark they are, unless they are plainly the same pixels in another unit.
double white_of(const ValueScale& stored, size_t unsigned_bits,
                const std::optional<InputProfile>& training) {
  constexpr double byte = 255, word = 65535;
  const double alone = unsigned_bits == 16 && stored.high > byte ? word
                       : unsigned_bits == 8 || stored.is_bytes() ? byte
                                                                 : 1;
  if (!training || training->white == 0) return alone;
  if (training->white == 1) {
    const bool both_masks = training->scale.whole && stored.high <= 1;
    return training->scale.is_fractions() && !both_masks ? alone : 1;
  }
  if (unsigned_bits == 8 || alone == word) return alone;
  return stored.whole || stored.is_bytes() || (stored.high >= 2 && stored.low >= 0)
             ? training->white
             : 1;
}

}  // namespace

Dataset from_stored(const ImageSet& stored, Shape shape, size_t unsigned_bits,
                    const std::optional<InputProfile>& training) {
  const auto white = static_cast<float>(white_of(ValueScale(stored), unsigned_bits, training));
  const auto scaled = [white](Image image) {
    for (float& value : image.flat()) value /= white;
    return image;
  };
  Dataset data = from_images({white == 1 ? stored : stored.map(scaled)}, shape);
  data.profile.white = white;
  if (white != 1) data.notes.choices.push_back(text("pixels divided by ", white));
  return data;
}

Dataset from_pixels(const SharedMatrix& rows, Shape shape, PixelLayout layout, size_t unsigned_bits,
                    const std::string& name, const std::optional<InputProfile>& training) {
  require_supported(shape, name);
  require(rows->cols() == shape.size(), name, " has ", rows->cols(),
          " values in a row, but images of ", shape.name(), " need ", shape.size(),
          rows->cols() == shape.size() + 1
              ? "; --label-column N or --id-column N names a column that holds no pixels"
              : "");
  const bool colour = shape.channels > 1;
  if (colour && layout == PixelLayout::detect)
    layout = chosen_layout(*rows, shape, training ? training->layout : layout, name);
  const bool interleaved = colour && layout == PixelLayout::interleaved;
  const ImageSet stored(rows->rows(), [rows, shape, interleaved](size_t i) {
    return interleaved ? from_interleaved(shape, rows->row(i)) : Image(shape, rows->row(i));
  });
  Dataset data = from_stored(stored, shape, unsigned_bits, training);
  data.profile.layout = layout;
  if (colour)
    data.notes.choices.emplace(data.notes.choices.begin(), interleaved ? "interleaved" : "planar");
  return data;
}

}  // namespace mercer
