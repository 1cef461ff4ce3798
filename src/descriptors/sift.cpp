#include "mercer/descriptors/sift.h"

#include <array>
#include <numbers>

#include "mercer/simd/simd.h"
#include "scale_space.h"

namespace mercer {
namespace {

constexpr size_t direction_bins = 36, descriptor_bins = 8;
constexpr float cell_sigmas = 3;

using Quad [[gnu::vector_size(16)]] = float;
using WholeQuad [[gnu::vector_size(16)]] = int32_t;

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

/// Calls visit(dx, dy, weighted length, turns) for the gradients around an extremum. span(dy) gives
/// the least and greatest dx of each line.
template <class Span, class Visit>
void visit_gradients(const Gradients& field, const Extremum& at, float radius, float sigma,
                     Span span, Visit visit) {
  const Reach down(at.y, radius, sigma, field.turns.rows()),
      across(at.x, radius, sigma, field.turns.cols());
  const float left = across.first - at.x;
  const auto column = [&](float dx) {
    return static_cast<size_t>(std::clamp<float>(dx - left + 1, 0, across.weights.size()));
  };
  for (size_t i = 0; i < down.weights.size(); ++i) {
    const size_t y = down.first + i;
    const float *lengths = &field.magnitude(y, across.first),
                *turns = &field.turns(y, across.first);
    const float dy = y - at.y, weight = down.weights[i];
    const auto [least, greatest] = span(dy);
    for (int j = column(least), end = column(greatest); j < end; ++j)
      visit(left + j, dy, weight * across.weights[j] * lengths[j], turns[j]);
  }
}

std::vector<float> directions(const Gradients& field, const Extremum& at) {
  constexpr size_t n = direction_bins;
  std::array<float, n> raw{}, smooth{};
  const float radius = 4.5F * at.sigma + 1;
  const auto disc = [&](float dy) {
    const float half = std::sqrt(std::max(0.0F, radius * radius - dy * dy));
    return std::pair(-half, half);
  };
  visit_gradients(field, at, radius, 1.5F * at.sigma, disc,
                  [&](float, float, float vote, float turns) {
                    raw[static_cast<uint32_t>(turns * 2 * n + 1) / 2 % n] += vote;
                  });
  for (size_t b = 0; b < n; ++b) {
    smooth[b] = 6 * raw[b] + 4 * (raw[(b + 1) % n] + raw[(b + n - 1) % n]) + raw[(b + 2) % n] +
                raw[(b + n - 2) % n];
  }
  const float highest = std::ranges::max(smooth);
  std::vector<float> peaks;
  for (size_t b = 0; b < n; ++b) {
    const float before = smooth[(b + n - 1) % n], here = smooth[b], after = smooth[(b + 1) % n];
    if (here < 0.8F * highest || here <= before || here < after) continue;
    const float vertex = b + 0.5F * (before - after) / (before - 2 * here + after);
    if (std::isfinite(vertex)) peaks.push_back(std::fmod(vertex / n + 1, 1.0F));
  }
  return peaks;
}

/// Each gradient is shared among the two nearest cells each way and the two nearest directions.
void describe(const Gradients& field, const Extremum& at, float direction, size_t cells,
              std::span<float> descriptor) {
  const float width = cell_sigmas * at.sigma, angle = 2 * std::numbers::pi_v<float> * direction;
  const float cosine = std::cos(angle) / width, sine = std::sin(angle) / width;
  const float middle = (cells + 1) / 2.0F, limit = std::nextafter(2 * middle, 0.0F);
  // The shares of the four cells around a point lie side by side, so that one vector adds them all.
  constexpr Quad left_ones{1, 0, 1, 0}, rightwards{-1, 1, -1, 1}, top_ones{1, 1, 0, 0},
      downwards{-1, -1, 1, 1};
  const size_t side = cells + 1, depth = descriptor_bins + 1;  // with room for what spills over
  std::vector<Quad> votes(side * side * depth);
  const float radius = middle * width * width * (std::abs(cosine) + std::abs(sine));
  const auto turned_square = [&](float dy) {  // where two strips cross
    const float u = -sine * dy / (cosine + 1e-12F), v = cosine * dy / (sine + 1e-12F);
    const float u_reach = middle / std::abs(cosine + 1e-12F),
                v_reach = middle / std::abs(sine + 1e-12F);
    return std::pair(std::max(u - u_reach, v - v_reach), std::min(u + u_reach, v + v_reach));
  };
  // A gradient's place is its column, row and direction bin. Clamping only catches rounding.
  const Quad centre{middle, middle, (1 - direction) * descriptor_bins}, per_dx{cosine, -sine},
      per_dy{sine, cosine}, per_turn{0, 0, descriptor_bins},
      last{limit, limit, 2 * descriptor_bins};
  visit_gradients(field, at, radius, width * cells / 2, turned_square,
                  [&](float dx, float dy, float vote, float turns) {
                    Quad place = centre + dy * per_dy + dx * per_dx + turns * per_turn;
                    place = place > 0 ? place : 0;
                    place = place < last ? place : last;
                    const WholeQuad whole = __builtin_convertvector(place, WholeQuad);
                    const Quad part = place - __builtin_convertvector(whole, Quad);
                    const Quad shares = vote * (left_ones + part[0] * rightwards) *
                                        (top_ones + part[1] * downwards);
                    const Quad upper = shares * part[2];
                    Quad* const pair =
                        &votes[(whole[1] * side + whole[0]) * depth + whole[2] % descriptor_bins];
                    pair[0] += shares - upper;
                    pair[1] += upper;
                  });
  for (size_t cell = 0; cell < cells * cells; ++cell) {
    for (size_t k = 0; k < 4; ++k) {
      const Quad* square =
          &votes[((cell / cells + 1 - k / 2) * side + cell % cells + 1 - k % 2) * depth];
      for (size_t bin = 0; bin < depth; ++bin)
        descriptor[cell * descriptor_bins + bin % descriptor_bins] += square[bin][k];
    }
  }
}

}  // namespace

SiftFeatures sift(const Image& image, const SiftOptions& options) {
  require(options.neighbours == 6 || options.neighbours == 26,
          "sift compares with 6 or 26 neighbours, not ", options.neighbours);
  require(options.layers > 0 && options.cells > 0 && options.sigma >= 0.5,
          "sift needs a layer, a cell and a sigma of at least 0.5");
  const std::vector<Octave> octaves = scale_space(to_grey(image), options);
  const size_t dimension = options.cells * options.cells * descriptor_bins;
  const size_t most = options.keypoints == 0 ? SIZE_MAX : options.keypoints;
  std::vector<Gradients> fields(octaves.size() * options.layers);
  std::vector<Keypoint> keypoints;
  std::vector<float> values;
  for (const Extremum& at : stable_extrema(octaves, options)) {
    if (keypoints.size() == most) break;
    const Octave& octave = octaves[at.octave];
    Gradients& field = fields[at.octave * options.layers + at.layer - 1];
    if (field.turns.empty()) field = gradients(octave.blurred[at.layer]);
    for (const float direction : directions(field, at)) {
      if (keypoints.size() == most) break;
      keypoints.push_back({octave.offset + octave.pitch * at.x, octave.offset + octave.pitch * at.y,
                           octave.pitch * at.sigma, direction, at.strength});
      values.resize(values.size() + dimension);
      describe(field, at, direction, options.cells, std::span(values).last(dimension));
    }
  }
  DescriptorSet set(Matrix<float>(View(values.data(), keypoints.size(), dimension)));
  normalize_blocks(set.values, options.norm);
  for (size_t t = 0; t < set.size(); ++t) {
    set.x[t] = (keypoints[t].x + 0.5F) / image.width();
    set.y[t] = (keypoints[t].y + 0.5F) / image.height();
  }
  return {std::move(keypoints), std::move(set)};
}

}  // namespace mercer
