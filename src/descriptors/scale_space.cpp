#include "scale_space.h"

#include <array>
#include <optional>

#include "mercer/data/geometry.h"
#include "mercer/simd/simd.h"

namespace mercer {
namespace {

constexpr size_t smallest_side = 8;

Matrix<float> every_other_pixel(const Matrix<float>& plane) {
  auto half = Matrix<float>::uninitialized((plane.rows() + 1) / 2, (plane.cols() + 1) / 2);
  for (size_t y = 0; y < half.rows(); ++y) {
    for (size_t x = 0; x < half.cols(); ++x) half(y, x) = plane(2 * y, 2 * x);
  }
  return half;
}

using Triple = std::array<double, 3>;  // x, y, layer

double determinant(const std::array<Triple, 3>& m) {
  return m[0][0] * (m[1][1] * m[2][2] - m[1][2] * m[2][1]) -
         m[0][1] * (m[1][0] * m[2][2] - m[1][2] * m[2][0]) +
         m[0][2] * (m[1][0] * m[2][1] - m[1][1] * m[2][0]);
}

/// The quadratic that fits D around a sample.
struct Quadratic {
  Quadratic(const Octave& octave, const std::array<ptrdiff_t, 3>& at) {
    const auto d = [&](size_t first, int along_first, size_t second = 0,
                       int along_second = 0) -> double {
      std::array place = at;
      place[first] += along_first;
      place[second] += along_second;
      return octave.differences[place[2]](place[1], place[0]);
    };
    value = d(0, 0);
    for (size_t i = 0; i < 3; ++i) {
      slope[i] = (d(i, 1) - d(i, -1)) / 2;
      hessian[i][i] = d(i, 1) - 2 * value + d(i, -1);
      for (size_t j = 0; j < i; ++j) {
        hessian[i][j] = hessian[j][i] =
            (d(i, 1, j, 1) - d(i, 1, j, -1) - d(i, -1, j, 1) + d(i, -1, j, -1)) / 4;
      }
    }
  }

  /// -H^-1 slope, by Cramer's rule.
  [[nodiscard]] Triple peak() const {
    Triple offset{};
    for (size_t i = 0; i < 3; ++i) {
      std::array replaced = hessian;
      replaced[i] = slope;
      offset[i] = -determinant(replaced) / determinant(hessian);
    }
    return offset;
  }

  [[nodiscard]] bool is_edge(double ratio) const {
    const double trace = hessian[0][0] + hessian[1][1];
    return trace * trace * ratio >=
           (ratio + 1) * (ratio + 1) *
               (hessian[0][0] * hessian[1][1] - hessian[0][1] * hessian[0][1]);
  }

  double value;
  Triple slope{};
  std::array<Triple, 3> hessian{};
};

std::optional<Extremum> refine(const Octave& octave, std::array<ptrdiff_t, 3> at,
                               const SiftOptions& options) {
  const Matrix<float>& plane = octave.differences[0];
  const Triple last{plane.cols() - 2.0, plane.rows() - 2.0, static_cast<double>(options.layers)};
  for (int attempt = 0; attempt < 5; ++attempt) {
    const Quadratic fit(octave, at);
    const Triple offset = fit.peak();
    if (std::ranges::all_of(offset, [](double step) { return std::abs(step) <= 0.5; })) {
      const double strength = std::abs(
          std::inner_product(offset.begin(), offset.end(), fit.slope.begin(), 0.0) / 2 + fit.value);
      if (strength * options.layers < options.contrast || fit.is_edge(options.edge)) break;
      return Extremum{.layer = static_cast<size_t>(at[2]),
                      .x = static_cast<float>(at[0] + offset[0]),
                      .y = static_cast<float>(at[1] + offset[1]),
                      .sigma = static_cast<float>(options.sigma *
                                                  std::exp2((at[2] + offset[2]) / options.layers)),
                      .strength = static_cast<float>(strength)};
    }
    for (size_t i = 0; i < 3; ++i) {
      const double moved = at[i] + std::round(offset[i]);
      if (!std::isfinite(moved) || moved < 1 || moved > last[i]) return std::nullopt;
      at[i] = static_cast<ptrdiff_t>(moved);
    }
  }
  return std::nullopt;
}

/// Where each neighbour of pixel (1, 1) lies: first the four nearest in its own layer.
std::vector<const float*> neighbours_of(const Octave& octave, size_t layer, size_t count) {
  std::vector<const float*> places;
  for (int k = 0; k < 27; ++k) {
    const int steps = std::abs(k / 9 - 1) + std::abs(k / 3 % 3 - 1) + std::abs(k % 3 - 1);
    if (steps == 1 || (steps > 1 && count == 26))
      places.insert(steps == 1 && k / 9 == 1 ? places.begin() : places.end(),
                    &octave.differences[layer - 1 + k / 9](k / 3 % 3, k % 3));
  }
  return places;
}

Matrix<float> difference(const Matrix<float>& a, const Matrix<float>& b) {
  auto result = Matrix<float>::uninitialized(a.rows(), a.cols());
  simd::routines().offsets(result.data(), 0, a.data(), 0, 1, a.flat().size(), b.data(), false);
  return result;
}

}  // namespace

std::vector<Octave> scale_space(const Image& grey, const SiftOptions& options) {
  const float pitch = options.upsample ? 0.5F : 1;
  const double camera_blur = 0.5 / pitch;
  Matrix<float> base = gaussian_blur(
      (options.upsample ? resize(grey, 2 * grey.height(), 2 * grey.width()) : grey).plane(0),
      std::sqrt(std::max(0.01, options.sigma * options.sigma - camera_blur * camera_blur)));
  const double ratio = std::exp2(1.0 / options.layers);
  std::vector<Octave> octaves;
  while (std::min(base.rows(), base.cols()) >= smallest_side) {
    Octave octave{.pitch = std::ldexp(pitch, static_cast<int>(octaves.size())),
                  .offset = (pitch - 1) / 2};
    octave.blurred.push_back(std::move(base));
    for (size_t s = 0; s < options.layers + 2; ++s) {  // Variances add under blurring.
      octave.blurred.push_back(gaussian_blur(
          octave.blurred[s], options.sigma * std::pow(ratio, s) * std::sqrt(ratio * ratio - 1)));
      octave.differences.push_back(difference(octave.blurred[s + 1], octave.blurred[s]));
    }
    base = every_other_pixel(octave.blurred[options.layers]);
    octaves.push_back(std::move(octave));
  }
  return octaves;
}

std::vector<Extremum> stable_extrema(const std::vector<Octave>& octaves,
                                     const SiftOptions& options) {
  const auto faint = static_cast<float>(0.5 * options.contrast / options.layers);
  std::vector<Extremum> found;
  for (size_t o = 0; o < octaves.size(); ++o) {
    for (size_t layer = 1; layer <= options.layers; ++layer) {
      // The inner rows are searched as one long line, and the side columns dropped afterwards.
      const Matrix<float>& plane = octaves[o].differences[layer];
      const size_t width = plane.cols(), length = (plane.rows() - 2) * width - 2;
      const std::vector<const float*> neighbours =
          neighbours_of(octaves[o], layer, options.neighbours);
      Buffer<uint32_t> places(length);
      const size_t count = simd::routines().extrema(places.data(), &plane(1, 1), neighbours.data(),
                                                    neighbours.size(), length);
      for (const uint32_t place : std::span(places.data(), count)) {
        const size_t x = place % width + 1, y = place / width + 1;
        if (x > width - 2 || std::abs(plane(y, x)) <= faint) continue;
        std::optional<Extremum> extremum = refine(
            octaves[o],
            {static_cast<ptrdiff_t>(x), static_cast<ptrdiff_t>(y), static_cast<ptrdiff_t>(layer)},
            options);
        if (!extremum) continue;
        extremum->octave = o;
        found.push_back(*extremum);
      }
    }
  }
  // Two samples can lead to one extremum.
  const auto order = [](const Extremum& e) {
    return std::tuple(-e.strength, e.octave, e.layer, e.y, e.x);
  };
  std::ranges::sort(found, {}, order);
  found.erase(
      std::unique(found.begin(), found.end(),
                  [&](const Extremum& a, const Extremum& b) { return order(a) == order(b); }),
      found.end());
  return found;
}

}  // namespace mercer
