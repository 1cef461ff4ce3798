// How SIFT walks a window of gradients and adds their votes quickly. sift.cpp has what they mean.
#pragma once

#include "mercer/linalg/scratch.h"
#include "mercer/simd/simd.h"
#include "scale_space.h"

namespace mercer {

// A window reaches `radius` from its centre, and span(dy) gives the least and greatest dx of a
// line.

struct Disc {
  [[nodiscard]] std::pair<float, float> span(float dy) const {
    const float half = std::sqrt(std::max(0.0F, radius * radius - dy * dy));
    return {-half, half};
  }
  float radius;
};

/// Where two strips cross: |cosine dx + sine dy| and |cosine dy - sine dx| are both under `half`.
struct TurnedSquare {
  [[nodiscard]] std::pair<float, float> span(float dy) const {
    const float u = -sine * dy / (cosine + 1e-12F), v = cosine * dy / (sine + 1e-12F);
    const float u_reach = half / std::abs(cosine + 1e-12F),
                v_reach = half / std::abs(sine + 1e-12F);
    return {std::max(u - u_reach, v - v_reach), std::min(u + u_reach, v + v_reach)};
  }
  float cosine, sine, half, radius;
};

/// The pixels of one axis within `radius` of a centre, with their Gaussian weights.
struct Reach {
  Reach(float centre, float radius, float sigma, size_t length)
      : first(static_cast<size_t>(std::max(0.0F, std::ceil(centre - radius)))),
        weights(std::min(length, static_cast<size_t>(centre + radius) + 1) - first) {
    for (size_t i = 0; i < weights.size(); ++i)
      weights[i] = (first + i - centre) * (first + i - centre);
    simd::exp(weights, -0.5F / (sigma * sigma));
  }

  size_t first;
  std::vector<float> weights;
};

/// The gradients in a window around an extremum. The vote of each is its length times
/// exp(-(dx^2 + dy^2) / 2 sigma^2). The result lasts until the thread's next call.
template <class Window>
simd::GradientVotes gradients_in(const Gradients& field, const Extremum& at, Window window,
                                 float sigma) {
  const Reach down(at.y, window.radius, sigma, field.turns.rows()),
      across(at.x, window.radius, sigma, field.turns.cols());
  const float left = across.first - at.x;
  const auto column = [&](float dx) {
    return static_cast<int>(std::clamp<float>(dx - left + 1, 0, across.weights.size()));
  };
  thread_local Scratch scratch;
  const View<float> all = scratch.view(4, down.weights.size() * across.weights.size() + 16);
  simd::GradientVotes found{&all(0, 0), &all(1, 0), &all(2, 0), &all(3, 0), 0};
  const auto append_line = simd::routines().append_line;
  for (size_t i = 0; i < down.weights.size(); ++i) {
    const size_t y = down.first + i;
    const auto [least, greatest] = window.span(y - at.y);
    const int begin = column(least), length = column(greatest) - begin;
    if (length <= 0) continue;
    append_line(found, {left + begin, y - at.y, down.weights[i], &across.weights[begin],
                        &field.magnitude(y, across.first + begin),
                        &field.turns(y, across.first + begin), static_cast<size_t>(length)});
  }
  return found;
}

/// The cells' histograms, row by row, from the sums of a simd::TurnedHistogram. A cell's centre is
/// the corner of four of its squares.
inline void add_squares(const Matrix<float>& sums, size_t cells, std::span<float> values) {
  constexpr size_t bins = simd::TurnedHistogram::bins;
  for (size_t row = 0; row < cells; ++row) {
    for (size_t column = 0; column < cells; ++column) {
      float* histogram = &values[(row * cells + column) * bins];
      for (size_t k = 0; k < 4; ++k) {
        const size_t square = (row + 1 - k / 2) * (cells + 1) + column + 1 - k % 2;
        for (size_t bin = 0; bin < bins; ++bin)
          histogram[bin] +=
              sums(square * bins + bin, k) + sums(square * bins + (bin + bins - 1) % bins, 4 + k);
      }
    }
  }
}

}  // namespace mercer
