#include "mercer/report/canvas.h"

#include <numbers>

namespace mercer {
namespace {

/// Five rows of three dots, an octal digit per row.
unsigned glyph(char c) {
  constexpr std::array digits{075557, 026227, 071747, 071717, 055711,
                              074717, 074757, 071122, 075757, 075717};
  constexpr std::array letters{025755, 065656, 034443, 065556, 074647, 074644, 034553,
                               055755, 072227, 011152, 055655, 044447, 057755, 065555,
                               025552, 065644, 025573, 065655, 034216, 072222, 055557,
                               055552, 055775, 055255, 055222, 071247};
  if (c >= '0' && c <= '9') return digits[c - '0'];
  if (const char lower = static_cast<char>(c | 32); lower >= 'a' && lower <= 'z')
    return letters[lower - 'a'];
  return c == ' ' ? 0 : c == '.' ? 02 : c == '_' ? 07 : 0700;
}

}  // namespace

Rgb series_colour(size_t index) {
  constexpr std::array<unsigned, 8> palette{0x0072B2, 0xE69F00, 0x009E73, 0xD55E00,
                                            0x56B4E9, 0xCC79A7, 0x000000, 0xF0E442};
  const unsigned colour = palette[index % palette.size()];
  return {(colour >> 16) / 255.0F, (colour >> 8 & 255) / 255.0F, (colour & 255) / 255.0F};
}

Rgb shade(double value) {
  const auto t = static_cast<float>(std::clamp(value, 0.0, 1.0));
  return {1 - 0.97F * std::pow(t, 0.8F), 1 - 0.8F * t, 1 - 0.55F * t * t};
}

Canvas::Canvas(size_t height, size_t width, Rgb ground) : image({height, width, 3}) {
  for (size_t c = 0; c < 3; ++c) std::ranges::fill(image.flat(c), ground[c]);
}

void Canvas::dot(ptrdiff_t y, ptrdiff_t x, Rgb colour, float opacity) {
  if (y < 0 || x < 0 || std::cmp_greater_equal(y, image.height()) ||
      std::cmp_greater_equal(x, image.width()))
    return;
  for (size_t c = 0; c < 3; ++c) image(c, y, x) += opacity * (colour[c] - image(c, y, x));
}

void Canvas::paste(const Image& picture, size_t top, size_t left, size_t zoom) {
  for (size_t c = 0; c < 3; ++c) {
    for (size_t y = 0; y < picture.height() * zoom && top + y < image.height(); ++y) {
      for (size_t x = 0; x < picture.width() * zoom && left + x < image.width(); ++x) {
        image(c, top + y, left + x) = picture(picture.channels() < 3 ? 0 : c, y / zoom, x / zoom);
      }
    }
  }
}

void Canvas::line(float x0, float y0, float x1, float y1, Rgb colour, float opacity) {
  const long steps = std::max(1L, std::lround(std::max(std::abs(x1 - x0), std::abs(y1 - y0))));
  for (long i = 0; i <= steps; ++i)
    dot(std::lround(y0 + (y1 - y0) * i / steps), std::lround(x0 + (x1 - x0) * i / steps), colour,
        opacity);
}

void Canvas::circle(float x, float y, float radius, Rgb colour) {
  const long steps = 8 + std::lround(8 * radius);
  for (long i = 0; i < steps; ++i) {
    const float angle = 2 * std::numbers::pi_v<float> * i / steps;
    dot(std::lround(y + radius * std::sin(angle)), std::lround(x + radius * std::cos(angle)),
        colour);
  }
}

void Canvas::write(std::string_view words, size_t top, size_t left) {
  for (size_t i = 0; i < words.size(); ++i) {
    for (size_t y = 0; y < 10; ++y) {
      for (size_t x = 0; x < 6; ++x) {
        if ((glyph(words[i]) >> (14 - y / 2 * 3 - x / 2) & 1) != 0)
          dot(top + y, left + i * letter_width + x, black);
      }
    }
  }
}

}  // namespace mercer
