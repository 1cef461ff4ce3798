#include "mercer/clustering/mixture.h"

#include <numbers>

#include "mercer/clustering/kmeans.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

/// For each component, the posterior-weighted sums of 1 and of the powers z.
struct Moments {
  Moments(size_t components, size_t dimension)
      : masses(components), sums(components, 2 * dimension) {}

  void add(const GaussianMixture::Assignment& part) {
    multiply(transposed(part.posteriors), part.powers, sums, add_to);
    for (size_t i = 0; i < part.posteriors.rows(); ++i)
      simd::add_scaled(masses, 1, part.posteriors.row(i));
    log_likelihood += part.log_likelihood;
  }

  /// As if each row had come with its reflection, for a mixture that is its own.
  void add_reflections(const Reflection& reflect) {
    const Moments own = *this;
    const size_t d = reflect.size(), pairs = masses.size() / 2;
    for (const size_t first : {0UZ, pairs}) {
      const size_t twins = pairs - first;
      simd::add_scaled(std::span(masses).subspan(first, pairs), 1,
                       std::span(own.masses).subspan(twins));
      reflect.add(sums.block(first, 0, pairs, d), own.sums.block(twins, 0, pairs, d));
      reflect.add(sums.block(first, d, pairs, d), own.sums.block(twins, d, pairs, d), true);
    }
  }

  std::vector<float> masses;
  Matrix<float> sums;
  double log_likelihood = 0;
};

/// The E step. The shares of the rows are fixed, so that the sums do not depend on the threads.
Moments expect(const GaussianMixture& mixture, ConstView<float> x) {
  constexpr size_t batch = 240;
  const size_t share = round_up(divide_up(x.rows(), 32), batch);
  std::vector<Moments> parts(divide_up(x.rows(), share), {mixture.size(), mixture.dimension()});
  parallel_ranges(x.rows(), share, [&](size_t first, size_t last) {
    for (size_t begin = first; begin < last; begin += batch) {
      parts[first / share].add(mixture.assign(x.row_range(begin, std::min(last, begin + batch))));
    }
  });
  for (size_t i = 1; i < parts.size(); ++i) {
    simd::add_scaled(parts[0].masses, 1, parts[i].masses);
    simd::add_scaled(parts[0].sums.flat(), 1, parts[i].sums.flat());
    parts[0].log_likelihood += parts[i].log_likelihood;
  }
  return parts[0];
}

/// The M step. A component that has lost its rows stays where it was, with almost no weight.
GaussianMixture maximise(const GaussianMixture& old, const Moments& moments,
                         const std::vector<float>& floors) {
  constexpr float least_mass = 1e-3F;
  const size_t d = old.dimension();
  std::vector<float> weights = moments.masses;
  simd::clamp(weights, least_mass);
  simd::scale(weights, 1 / simd::sum(weights));
  Matrix<float> means = old.means(), variances = old.variances();
  for (size_t k = 0; k < old.size(); ++k) {
    const double mass = moments.masses[k];
    for (size_t p = 0; mass > least_mass && p < d; ++p) {
      const double mean = moments.sums(k, p) / mass;
      means(k, p) = static_cast<float>(old.origin()[p] + mean);
      variances(k, p) =
          std::max(floors[p], static_cast<float>(moments.sums(k, d + p) / mass - mean * mean));
    }
  }
  return {weights, means, variances};
}

std::vector<float> variance_floors(ConstView<float> x, double share) {
  Matrix<float> sample = pick_rows(x, Random(0).sample(x.rows(), 10000));
  add_to_rows(sample, -1, column_means(sample));
  simd::multiply(sample.flat(), sample.flat());
  std::vector<float> floors = column_means(sample);
  const float widest = simd::largest_magnitude(floors);
  simd::clamp(floors,
              widest > 1e-25F ? 1e-6F * widest : 1);  // A constant coordinate needs one too.
  simd::scale(floors, static_cast<float>(share));
  return floors;
}

/// A Gaussian for each cluster's rows.
GaussianMixture from_clusters(const Codebook& centres, ConstView<float> x,
                              const std::vector<float>& floors) {
  const Indices owners = centres.nearest(x).words;
  std::vector<float> weights(centres.size(), 1e-3F), offset(x.cols());
  Matrix<float> variances(centres.size(), x.cols());
  for (size_t i = 0; i < x.rows(); ++i) {
    std::transform(x.row(i).begin(), x.row(i).end(), centres.words().row(owners[i]).begin(),
                   offset.begin(), [](float a, float b) { return (a - b) * (a - b); });
    simd::add_scaled(variances.row(owners[i]), 1, offset);
    ++weights[owners[i]];
  }
  for (size_t k = 0; k < centres.size(); ++k) {
    for (size_t p = 0; p < x.cols(); ++p)
      variances(k, p) = std::max(floors[p], variances(k, p) / weights[k]);
  }
  simd::scale(weights, 1 / simd::sum(weights));
  return {weights, centres.words(), variances};
}

GaussianMixture with_twins(const GaussianMixture& half, const Reflection& reflect) {
  std::vector<float> weights = half.weights();
  weights.append_range(half.weights());
  simd::scale(weights, 0.5);
  return {weights, reflect.with_twins(half.means()), reflect.with_twins(half.variances(), true)};
}

/// `reflect` is null for an ordinary mixture.
GaussianMixture fit(ConstView<float> x, const Reflection* reflect, const MixtureOptions& options,
                    const Progress& progress) {
  const Matrix<float> folded = reflect != nullptr ? reflect->on_one_side(x) : Matrix<float>();
  const ConstView<float> clustered = reflect != nullptr ? folded : x;
  const Codebook centres = fit_kmeans(
      clustered, {.k = options.k, .iterations = options.kmeans_iterations, .seed = options.seed});
  std::vector<float> floors = variance_floors(x, options.floor);
  GaussianMixture mixture = from_clusters(centres, clustered, floors);
  if (reflect != nullptr) {
    mixture = with_twins(mixture, *reflect);
    simd::raise_to(floors, pick(floors, reflect->places));
  }
  Meter meter(progress, "EM", options.iterations);
  for (size_t iteration = 1; iteration <= options.iterations; ++iteration, meter.advance()) {
    Moments moments = expect(mixture, x);
    progress.report({"EM", "mean log-likelihood", iteration, moments.log_likelihood / x.rows()});
    if (reflect != nullptr) moments.add_reflections(*reflect);
    mixture = maximise(mixture, moments, floors);
  }
  return mixture;
}

}  // namespace

GaussianMixture::GaussianMixture(std::vector<float> weights, Matrix<float> means,
                                 Matrix<float> variances)
    : weights_(std::move(weights)),
      means_(std::move(means)),
      variances_(std::move(variances)),
      origin_(dimension()),
      bias_(size()) {
  const size_t d = dimension();
  const auto positive = [](float value) { return value > 0 && std::isfinite(value); };
  require(size() > 0 && weights_.size() == size() && variances_.rows() == size() &&
              variances_.cols() == d && std::ranges::all_of(weights_, positive) &&
              std::ranges::all_of(variances_.flat(), positive),
          "a mixture needs a positive weight and positive, finite variances for each mean");
  for (size_t k = 0; k < size(); ++k) simd::add_scaled(origin_, weights_[k], means_.row(k));
  Matrix<float> slopes(2 * d, size());
  for (size_t k = 0; k < size(); ++k) {
    double bias = std::log(weights_[k]);
    for (size_t p = 0; p < d; ++p) {
      const float mean = means_(k, p) - origin_[p], variance = variances_(k, p);
      slopes(p, k) = mean / variance;
      slopes(d + p, k) = -0.5F / variance;
      bias -= 0.5 * (mean * mean / variance + std::log(2 * std::numbers::pi * variance));
    }
    bias_[k] = static_cast<float>(bias);
  }
  slopes_ = PackedMatrix(slopes);
}

GaussianMixture::Assignment GaussianMixture::assign(ConstView<float> x, double temperature) const {
  const size_t d = dimension();
  require(x.cols() == d, "the mixture takes rows of ", d, " values, not ", x.cols());
  const simd::Routines& routines = simd::routines();
  auto z = Matrix<float>::uninitialized(x.rows(), 2 * d);
  routines.offsets(z.data(), z.cols(), x.data(), x.stride(), x.rows(), d, origin_.data(), true);
  Matrix<float> q = product(z, slopes_);
  const double log_likelihood = routines.softmax_rows(q.data(), q.rows(), q.cols(), bias_.data(),
                                                      static_cast<float>(1 / temperature));
  return {std::move(z), std::move(q), log_likelihood};
}

GaussianMixture fit_mixture(ConstView<float> x, const MixtureOptions& options,
                            const Progress& progress) {
  return fit(x, nullptr, options, progress);
}

GaussianMixture fit_mirrored_mixture(ConstView<float> x, const Reflection& reflect,
                                     const MixtureOptions& options, const Progress& progress) {
  return fit(x, &reflect, options, progress);
}

}  // namespace mercer
