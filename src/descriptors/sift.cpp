#include "mercer/descriptors/sift.h"

#include <array>
#include <numbers>

#include "gradient_votes.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

constexpr size_t direction_bins = 36, descriptor_bins = simd::TurnedHistogram::bins;
constexpr float cell_sigmas = 3;

/// The peaks of the histogram of directions around an extremum, in turns.
std::vector<float> directions(const Gradients& field, const Extremum& at) {
  constexpr size_t n = direction_bins;
  std::array<float, n> raw{}, smooth{};
  const simd::GradientVotes near =
      gradients_in(field, at, Disc{4.5F * at.sigma + 1}, 1.5F * at.sigma);
  for (size_t i = 0; i < near.count; ++i) {
    const auto nearest = static_cast<uint32_t>(near.turns[i] * 2 * n + 1) / 2;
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
  std::vector<Extremum> extrema = stable_extrema(octaves, options);
  extrema.resize(std::min(extrema.size(), most));

  // Layer by layer and from the top down, so that the gradients are in the cache.
  const auto layer_of = [&](size_t rank) {
    return std::pair(extrema[rank].octave, extrema[rank].layer);
  };
  Indices route = all_indices(extrema.size());
  std::ranges::sort(route, {},
                    [&](size_t rank) { return std::pair(layer_of(rank), extrema[rank].y); });
  std::vector<Keypoint> keypoints;
  std::vector<float> values;
  Indices ranks;
  Gradients field;
  for (size_t k = 0; k < route.size(); ++k) {
    const Extremum& at = extrema[route[k]];
    const Octave& octave = octaves[at.octave];
    if (k == 0 || layer_of(route[k]) != layer_of(route[k - 1]))
      field = gradients(octave.blurred[at.layer]);
    for (const float direction : directions(field, at)) {
      ranks.push_back(route[k]);
      keypoints.push_back({octave.offset + octave.pitch * at.x, octave.offset + octave.pitch * at.y,
                           octave.pitch * at.sigma, direction, at.strength});
      values.resize(values.size() + dimension);
      describe(field, at, direction, options.cells, std::span(values).last(dimension));
    }
  }
  Indices strongest = all_indices(ranks.size());
  std::ranges::stable_sort(strongest, {}, [&](size_t t) { return ranks[t]; });
  strongest.resize(std::min(strongest.size(), most));
  keypoints = pick(keypoints, strongest);
  DescriptorSet set(pick_rows<float>(View(values.data(), ranks.size(), dimension), strongest));
  normalize_blocks(set.values, options.norm);
  for (size_t t = 0; t < set.size(); ++t) {
    set.x[t] = (keypoints[t].x + 0.5F) / image.width();
    set.y[t] = (keypoints[t].y + 0.5F) / image.height();
  }
  return {std::move(keypoints), std::move(set)};
}

}  // namespace mercer
