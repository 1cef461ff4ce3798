#include "pixel_attributes.h"

#include <numbers>

#include "mercer/data/filters.h"

namespace mercer {
namespace {

constexpr size_t angles = 1024, patterns = 256;

/// The colours that the tables hold.
struct ColourRange {
  float low, high;
  size_t steps;
};
// A pixel has 1/25 of the weight in its own r^2, so |d| < 5r.
constexpr ColourRange unit_colours{0, 1, 510}, local_colours{-1.25F, 1.25F, 1000};

Matrix<uint32_t> rounded(ConstView<float> plane, float steps) {
  auto entries = Matrix<uint32_t>::uninitialized(plane.rows(), plane.cols());
  std::transform(
      plane.data(), plane.data() + entries.flat().size(), entries.data(), [&](float value) {
        return static_cast<int32_t>(2 * steps * std::min(1.0F, std::max(0.0F, value)) + 1) / 2;
      });
  return entries;
}

// The released program correlates with the differences of a 5x5 Gaussian, whose absolute values
// total 2, and pads with zeros.
AttributeMap gradient_attributes(ConstView<float> grey) {
  const std::vector<float> g = gaussian_taps(0.8, 2);
  std::vector<float> slope{g[0] - g[1], (g[0] - g[2]) / 2, 0, (g[2] - g[4]) / 2, g[3] - g[4]};
  simd::scale(slope, 1 / (slope[3] + slope[4]));
  Matrix<float> x = filter(grey, g, slope, Border::zero), y = filter(grey, slope, g, Border::zero);
  simd::routines().polar(x.data(), y.data(), x.flat().size());
  return {std::move(x), {rounded(y, angles)}};
}

/// How each pixel compares with its eight neighbours.
struct Neighbourhoods {
  explicit Neighbourhoods(ConstView<float> plane)
      : lead(plane.rows(), plane.cols()), deviation(lead), brighter(plane.rows(), plane.cols()) {
    const size_t width = plane.cols();
    const Matrix<float> wide = padded(plane, 1);
    for (size_t y = 0; y < plane.rows(); ++y) {
      const float* centre = &plane(y, 0);
      float *sums = &lead(y, 0), *squares = &deviation(y, 0);
      uint32_t* pattern = &brighter(y, 0);
      for (const size_t k : {0, 1, 2, 3, 5, 6, 7, 8}) {
        const float* neighbour = &wide(y + k / 3, k % 3);
        for (size_t x = 0; x < width; ++x) {
          const float difference = neighbour[x] - centre[x];
          pattern[x] = 2 * pattern[x] + (difference >= 0 ? 1 : 0);
          sums[x] += difference;
          squares[x] += difference * difference;
        }
      }
      for (size_t x = 0; x < width; ++x)
        squares[x] = std::sqrt(std::max(0.0F, squares[x] - sums[x] * sums[x] / 9) / 8);
    }
    simd::scale(lead.flat(), -1.0F / 9);
  }

  Matrix<float> lead;         ///< over the mean of the nine
  Matrix<float> deviation;    ///< of the nine
  Matrix<uint32_t> brighter;  ///< a bit for each neighbour that is at least as bright
};

AttributeMap colour_attributes(const Image& image) {
  AttributeMap map{Matrix<float>(image.height(), image.width(), 1)};
  for (size_t c = 0; c < image.channels(); ++c)
    map.entries.push_back(rounded(image.plane(c), unit_colours.steps));
  return map;
}

AttributeMap local_colour_attributes(Image image) {
  const std::vector<float> box(5, 0.2F);
  const Matrix<float> mean = filter(to_grey(image).plane(0), box, box, Border::repeat);
  Matrix<float> squares(image.height(), image.width(), 0.001F);
  const float repeats = 3.0F / image.channels();  // Grey stands for three equal channels.
  for (size_t c = 0; c < image.channels(); ++c) {
    simd::add_scaled(image.flat(c), -1, mean.flat());
    std::ranges::transform(image.flat(c), squares.flat(), squares.data(),
                           [=](float d, float sum) { return sum + repeats * d * d; });
  }
  AttributeMap map{filter(squares, box, box, Border::repeat)};
  simd::signed_power(map.weights.flat(), 0.5F);
  for (size_t c = 0; c < image.channels(); ++c) {
    std::ranges::transform(
        image.flat(c), map.weights.flat(), image.flat(c).begin(), [](float d, float r) {
          return (d / (4 * r) - local_colours.low) / (local_colours.high - local_colours.low);
        });
    map.entries.push_back(rounded(image.plane(c), local_colours.steps));
  }
  return map;
}

AttributeMap contrast_attributes(const Image& image) {
  AttributeMap map{Matrix<float>(image.height(), image.width())};
  for (size_t c = 0; c < image.channels(); ++c) {
    Neighbourhoods near(image.plane(c));
    simd::add_scaled(map.weights.flat(), 1.0F / image.channels(), near.deviation.flat());
    std::ranges::transform(
        near.lead.flat(), near.deviation.flat(), near.lead.data(),
        [](float lead, float deviation) { return 0.5F + lead / (3 * deviation + 1e-6F); });
    map.entries.push_back(rounded(near.lead, unit_colours.steps));
  }
  return map;
}

}  // namespace

AttributeMap pixel_attributes(const Image& image, PixelAttribute type) {
  if (type == PixelAttribute::gradient) return gradient_attributes(to_grey(image).plane(0));
  if (type == PixelAttribute::shape) {
    Neighbourhoods near(to_grey(image).plane(0));
    return {std::move(near.deviation), {std::move(near.brighter)}};
  }
  require(image.channels() == 1 || image.channels() == 3,
          "colour descriptors need 1 or 3 channels");
  if (type == PixelAttribute::local_colour) return local_colour_attributes(image);
  return type == PixelAttribute::colour ? colour_attributes(image) : contrast_attributes(image);
}

AttributeBasis::AttributeBasis(PixelAttribute type) {
  if (type == PixelAttribute::gradient) axes.assign(2, {10, -1, 5});
  const bool colours = type != PixelAttribute::gradient && type != PixelAttribute::shape;
  if (colours) axes.assign(3, {5, 0, 5});
  if (type == PixelAttribute::shape) axes.assign(8, {2, 0, 3});
  for (const BasisAxis& axis : axes) size *= axis.size();
  const auto add_table = [&](size_t rows, const auto& axis_features) {
    Matrix<float>& table = tables.emplace_back(rows, size);
    for (size_t row = 0; row < rows; ++row) {
      std::vector<double> features{1};
      for (size_t a = 0; a < axes.size(); ++a)
        features = kronecker(features, axis_features(row, a));
      std::ranges::copy(features, table.row(row).data());
    }
  };
  const BasisAxis& axis = axes[0];
  if (type == PixelAttribute::gradient) {
    add_table(angles + 1, [&](size_t row, size_t a) {
      const double angle = 2 * std::numbers::pi * row / angles;
      return axis.features(a == 0 ? std::cos(angle) : std::sin(angle));
    });
  }
  if (type == PixelAttribute::shape) {
    add_table(patterns, [&](size_t row, size_t a) { return axis.features((row >> a) % 2); });
  }
  const ColourRange range = type == PixelAttribute::local_colour ? local_colours : unit_colours;
  for (size_t c = 0; colours && c <= 3; ++c) {  // Grey, then red, green and blue.
    add_table(range.steps + 1, [&](size_t row, size_t a) {
      const double value = range.low + double{range.high - range.low} * row / range.steps;
      return c == 0 || a + 1 == c ? axis.features(value) : std::vector(axis.size(), 1.0);
    });
  }
}

}  // namespace mercer
