#include "mercer/descriptors/sift.h"

#include <array>
#include <numbers>

#include "gradient_votes.h"

namespace mercer {
namespace {

constexpr size_t direction_bins = 36, descriptor_bins = 8;
constexpr float cell_sigmas = 3;

/// The peaks of the histogram of directions around an extremum, in turns.
std::vector<float> directions(const Gradients& field, const Extremum& at) {
  constexpr size_t n = direction_bins;
  std::array<float, n> raw{}, smooth{};
  const simd::GradientVotes near = gradients_in(field, at, Disc{4.5F * at.sigma + 1}, 1.5F * at.sigma);
  for (size_t i = 0; i < near.count; ++i) {
    const auto nearest = static_cast<uint32_t>(near.turns[i] * n + 0.5F);
    raw[nearest < n ? nearest : 0] += near.votes[i];
  }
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

/// Histograms of the gradients in a square of cells that is turned to `direction`.
void describe(const Gradients& field, const Extremum& at, float direction, size_t cells,
              std::span<float> descriptor) {
  const float width = cell_sigmas * at.sigma, angle = 2 * std::numbers::pi_v<float> * direction;
  const float cosine = std::cos(angle) / width, sine = std::sin(angle) / width;
  const float middle = (cells + 1) / 2.0F;
  const TurnedSquare square{cosine, sine, middle,
                            middle * width * width * (std::abs(cosine) + std::abs(sine))};
  Matrix<float> sums((cells + 1) * (cells + 1) * descriptor_bins, 8);
  simd::routines().trilinear_votes(
      {sums.data(), static_cast<int32_t>(cells + 1), middle, cosine, sine, direction},
      gradients_in(field, at, square, width * cells / 2));
  add_squares(sums, cells, descriptor);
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
