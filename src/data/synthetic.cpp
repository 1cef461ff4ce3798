#include "mercer/data/synthetic.h"

#include <array>
#include <cmath>

namespace mercer {
namespace {

/// Roughly the distance from (x, y) to the figure's edge, negative inside. Figures span [-1, 1].
using Figure = double (*)(double x, double y);

double disc(double x, double y) { return std::hypot(x, y) - 0.9; }
double square(double x, double y) { return std::max(std::abs(x), std::abs(y)) - 0.8; }
double bar(double x, double y) { return std::max(std::abs(x) - 1, std::abs(y) - 0.25); }

constexpr std::array<Figure, 10> figures{
    disc,
    [](double x, double y) { return std::abs(disc(x, y) + 0.15) - 0.18; },  // ring
    square,
    [](double x, double y) { return std::abs(square(x, y) + 0.1) - 0.16; },  // frame
    [](double x, double y) {
      return std::max(y - 0.7, 0.87 * std::abs(x) - 0.5 * y - 0.5);
    },                                                                               // triangle
    [](double x, double y) { return std::min(bar(x, y), bar(y, x)); },               // cross
    [](double x, double y) { return std::min(bar(x, y + 0.7), bar(y, x)); },         // T
    [](double x, double y) { return std::max(disc(x, y), -disc(x, y + 0.6)); },      // crescent
    [](double x, double y) { return std::max(square(x, y), std::cos(9 * y) / 9); },  // stripes
    [](double x, double y) {
      return std::hypot(std::abs(x) - 0.55, std::abs(y) - 0.55) - 0.35;
    },  // dots
};

void paint(Image& image, Figure figure, double radius, double wander, Random& random) {
  const double centre_x = 15.5 + random.uniform(-wander, wander);
  const double centre_y = 15.5 + random.uniform(-wander, wander);
  const double angle = random.uniform(-0.45, 0.45), cosine = std::cos(angle) / radius,
               sine = std::sin(angle) / radius;
  const std::array colour{random.uniform(), random.uniform(), random.uniform()};
  for (size_t y = 0; y < image.height(); ++y) {
    for (size_t x = 0; x < image.width(); ++x) {
      const double dx = x - centre_x, dy = y - centre_y;
      const double cover = std::clamp(
          0.5 - radius * figure(cosine * dx + sine * dy, cosine * dy - sine * dx), 0.0, 1.0);
      for (size_t c = 0; c < 3; ++c)
        image(c, y, x) += static_cast<float>(cover * (colour[c] - image(c, y, x)));
    }
  }
}

Image draw(Figure figure, Random random) {
  Image image(challenge_shape);
  for (size_t c = 0; c < 3; ++c) std::ranges::fill(image.flat(c), random.uniform(0.2, 0.8));
  for (int clutter = 0; clutter < 5; ++clutter)
    paint(image, clutter % 2 == 0 ? bar : disc, random.uniform(3, 9), 16, random);
  paint(image, figure, random.uniform(6, 11), 5, random);
  for (float& value : image.flat())
    value = static_cast<float>(std::clamp(value + random.uniform(-0.15, 0.15), 0.0, 1.0));
  return image;
}

}  // namespace

LabelledImages synthetic_images(size_t count, uint64_t seed) {
  Indices classes = all_indices(count);
  for (size_t& number : classes) number %= figures.size();
  return {{count, [seed](size_t i) { return draw(figures[i % figures.size()], Random(seed, i)); }},
          Labels(std::move(classes))};
}

}  // namespace mercer
