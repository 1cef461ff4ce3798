#include "mercer/data/geometry.h"

#include "recent.h"

#include <array>
#include <numbers>

#include "mercer/linalg/product.h"

namespace mercer {
namespace {

float cubic(double distance) {
  const double d = std::abs(distance);
  return static_cast<float>(d < 1   ? (1.5 * d - 2.5) * d * d + 1
                            : d < 2 ? ((2.5 - 0.5 * d) * d - 4) * d + 2
                                    : 0);
}

size_t clamped(double position, size_t length) {
  return static_cast<size_t>(std::clamp(position, 0.0, static_cast<double>(length - 1)));
}

/// Row i holds the weights that read a line at its centre + (i - the output's centre) * pitch -
/// shift. They are zero outside the columns [begins[i], ends[i]).
struct LineSampler {
  Matrix<float> weights;
  Indices begins, ends;
};

LineSampler line_sampler(size_t outputs, size_t inputs, double pitch, double shift) {
  const double reach = std::max(1.0, pitch);
  LineSampler sampler{Matrix<float>(outputs, inputs), Indices(outputs), Indices(outputs)};
  for (size_t i = 0; i < outputs; ++i) {
    const double centre = (inputs - 1) / 2.0 + (i - (outputs - 1) / 2.0) * pitch - shift;
    const double first = std::ceil(centre - 2 * reach);
    const std::span<float> row = sampler.weights.row(i);
    size_t k = 0;
    for (; first + k < centre + 2 * reach; ++k)
      row[clamped(first + k, inputs)] += cubic((first + k - centre) / reach);
    simd::scale(row, 1 / simd::sum(row));
    sampler.begins[i] = clamped(first, inputs);
    sampler.ends[i] = clamped(first + k - 1, inputs) + 1;
  }
  return sampler;
}

Image resample(const Image& image, const LineSampler& down, const LineSampler& across) {
  constexpr size_t band = 64;  // outputs, which read so few inputs that a dense product is quickest
  const size_t height = down.weights.rows(), width = across.weights.rows();
  auto lines = Matrix<float>::uninitialized(image.channels() * height, image.width());
  for (size_t i = 0; i < lines.rows(); ++i) {
    const size_t y = i % height, first = down.begins[y];
    simd::routines().filter(&lines(i, 0), lines.cols(), &image.plane(i / height)(first, 0),
                            lines.cols(), down.weights.row(y).data() + first, down.ends[y] - first);
  }
  Image result = Image::uninitialized({height, width, image.channels()});
  const View all(result.flat().data(), lines.rows(), width);
  for (size_t left = 0; left < width; left += band) {
    const size_t count = std::min(band, width - left), first = across.begins[left],
                 read = across.ends[left + count - 1] - first;
    multiply(lines.block(0, first, lines.rows(), read),
             transposed(across.weights.block(left, first, count, read)),
             all.block(0, left, lines.rows(), count));
  }
  return result;
}

/// The four pixels of a line around a position, with their weights.
struct Taps {
  Taps(double position, size_t length) {
    const double first = std::floor(position) - 1;
    for (size_t k = 0; k < 4; ++k) {
      places[k] = clamped(first + k, length);
      weights[k] = cubic(first + k - position);
    }
  }
  std::array<uint32_t, 4> places{};
  std::array<float, 4> weights{};
};

/// For each pixel of the result, the taps down and across.
std::vector<std::pair<Taps, Taps>> rotation_taps(Shape shape, double degrees) {
  const double angle = degrees * std::numbers::pi / 180, cosine = std::cos(angle),
               sine = std::sin(angle);
  const double middle_x = (shape.width - 1) / 2.0, middle_y = (shape.height - 1) / 2.0;
  std::vector<std::pair<Taps, Taps>> taps;
  for (size_t y = 0; y < shape.height; ++y) {
    for (size_t x = 0; x < shape.width; ++x) {
      taps.emplace_back(
          Taps(middle_y - sine * (x - middle_x) + cosine * (y - middle_y), shape.height),
          Taps(middle_x + cosine * (x - middle_x) + sine * (y - middle_y), shape.width));
    }
  }
  return taps;
}

Image rotate(const Image& image, double degrees) {
  const auto& taps = recent<rotation_taps>(image.shape(), degrees);
  Image result(image.shape());
  for (size_t c = 0; c < image.channels(); ++c) {
    const ConstView<float> plane = image.plane(c);
    std::ranges::transform(taps, result.flat(c).data(), [&](const std::pair<Taps, Taps>& pixel) {
      const auto& [down, across] = pixel;
      std::array<float, 4> columns{};
      for (size_t i = 0; i < 4; ++i) {
        for (size_t j = 0; j < 4; ++j)
          columns[j] += down.weights[i] * plane(down.places[i], across.places[j]);
      }
      return std::inner_product(columns.begin(), columns.end(), across.weights.begin(), 0.0F);
    });
  }
  return result;
}

/// Pixel i of a line that is reflected at both ends, for ever.
size_t reflected(ptrdiff_t i, ptrdiff_t length) {
  while (i < 0 || i >= length) i = i < 0 ? -1 - i : 2 * length - 1 - i;
  return i;
}

/// A plane amid `margin` pixels of its reflections.
Matrix<float> amid_reflections(ConstView<float> plane, ptrdiff_t margin) {
  auto wider = Matrix<float>::uninitialized(plane.rows() + 2 * margin, plane.cols() + 2 * margin);
  Indices sources(wider.cols());
  for (size_t x = 0; x < sources.size(); ++x) sources[x] = reflected(x - margin, plane.cols());
  for (size_t y = 0; y < wider.rows(); ++y) {
    const std::span<const float> line = plane.row(reflected(y - margin, plane.rows()));
    for (size_t x = 0; x < sources.size(); ++x) wider(y, x) = line[sources[x]];
  }
  return wider;
}

}  // namespace

Image resize(const Image& image, size_t height, size_t width) {
  require_supported({height, width, image.channels()}, "resize");
  return resample(
      image,
      recent<line_sampler>(height, image.height(), static_cast<double>(image.height()) / height,
                           0.0),
      recent<line_sampler>(width, image.width(), static_cast<double>(image.width()) / width, 0.0));
}

Image resize_within(Image image, size_t longest, size_t shortest) {
  const double height = image.height(), width = image.width();
  const double scale = std::max(std::min(1.0, longest / std::max(height, width)),
                                shortest / std::min(height, width));
  if (scale == 1) return image;
  return resize(image, std::lround(height * scale), std::lround(width * scale));
}

Image seen_from(Image image, const Viewpoint& viewpoint) {
  if (viewpoint.degrees != 0) image = rotate(image, viewpoint.degrees);
  if (viewpoint.zoom != 1 || viewpoint.shift_x != 0 || viewpoint.shift_y != 0) {
    image = resample(
        image,
        recent<line_sampler>(image.height(), image.height(), 1 / viewpoint.zoom, viewpoint.shift_y),
        recent<line_sampler>(image.width(), image.width(), 1 / viewpoint.zoom, viewpoint.shift_x));
  }
  for (size_t c = 0; viewpoint.mirrored && c < image.channels(); ++c) {
    for (size_t y = 0; y < image.height(); ++y) std::ranges::reverse(image.plane(c).row(y));
  }
  return image;
}

Image warp(const Image& image, const AffineMap& map, size_t height, size_t width) {
  require_supported({height, width, image.channels()}, "warp");
  const double middle_x = (width - 1) / 2.0, middle_y = (height - 1) / 2.0;
  const double centre_x = (image.width() - 1) / 2.0, centre_y = (image.height() - 1) / 2.0;
  const auto overshoot = [&](double per_x, double per_y, double shift, double centre) {
    return std::abs(per_x) * middle_x + std::abs(per_y) * middle_y + std::abs(shift) - centre;
  };
  const double beyond_x = overshoot(map.xx, map.xy, map.shift_x, centre_x),
               beyond_y = overshoot(map.yx, map.yy, map.shift_y, centre_y);
  require(beyond_x < longest_image_side && beyond_y < longest_image_side,
          "the view lies too far outside the image");
  // Two pixels for the taps, and the rest for rounding.
  const auto margin = static_cast<ptrdiff_t>(std::max({beyond_x, beyond_y, 0.0})) + 4;

  Matrix<float> xs = Matrix<float>::uninitialized(height, width), ys = xs;
  for (size_t y = 0; y < height; ++y) {
    const double down = y - middle_y;
    const double first_x = margin + centre_x + map.shift_x - map.xx * middle_x + map.xy * down;
    const double first_y = margin + centre_y + map.shift_y - map.yx * middle_x + map.yy * down;
    for (int x = 0; x < static_cast<int>(width); ++x) {
      xs(y, x) = static_cast<float>(first_x + map.xx * x);
      ys(y, x) = static_cast<float>(first_y + map.yx * x);
    }
  }
  Image result({height, width, image.channels()});
  for (size_t c = 0; c < image.channels(); ++c) {
    const Matrix<float> plane = amid_reflections(image.plane(c), margin);
    simd::routines().interpolate(result.flat(c).data(), plane.data(), plane.cols(), xs.data(),
                                 ys.data(), height * width);
  }
  return result;
}

std::vector<Viewpoint> viewpoints(const AugmentOptions& options) {
  std::vector<Viewpoint> views{{}};
  for (size_t k = 1; options.zoom != 0 && k <= options.zooms; ++k)
    views.push_back({.zoom = 1 + k * options.zoom});
  for (const double sign : {-1, 1}) {
    if (options.rotate != 0) views.push_back({.degrees = sign * options.rotate});
    if (options.shift == 0) continue;
    views.push_back({.shift_x = sign * options.shift, .shift_y = -options.shift});
    views.push_back({.shift_x = sign * options.shift, .shift_y = options.shift});
  }
  for (size_t k = 0, plain = views.size(); options.mirror && k < plain; ++k) {
    views.push_back(views[k]);
    views.back().mirrored = true;
  }
  return views;
}

ImageSet augment(const ImageSet& images, const std::vector<Viewpoint>& views) {
  return {images.size() * views.size(), [images, views](size_t i) {
            return seen_from(images[i / views.size()], views[i % views.size()]);
          }};
}

}  // namespace mercer
