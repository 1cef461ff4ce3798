// Drawing on a colour image.
#pragma once

#include <array>

#include "mercer/data/image.h"

namespace mercer {

using Rgb = std::array<float, 3>;
constexpr Rgb black{0, 0, 0}, white{1, 1, 1};

/// A palette that colour-blind readers can tell apart (Okabe and Ito, 2008), repeated after 8.
Rgb series_colour(size_t index);
/// From white at 0 to dark blue at 1; lightness alone carries the value.
Rgb shade(double value);

class Canvas {
 public:
  Canvas(size_t height, size_t width, Rgb ground = white);

  /// Outside the canvas, nothing is drawn.
  void dot(ptrdiff_t y, ptrdiff_t x, Rgb colour, float opacity = 1);
  /// Each pixel becomes a square of `zoom`.
  void paste(const Image& picture, size_t top, size_t left, size_t zoom = 1);
  void line(float x0, float y0, float x1, float y1, Rgb colour, float opacity = 1);
  void circle(float x, float y, float radius, Rgb colour);
  /// Capitals and digits, `letter_width` apart and 10 pixels high.
  void write(std::string_view words, size_t top, size_t left);
  static constexpr size_t letter_width = 8;

  Image image;
};

}  // namespace mercer
