#include "mercer/projection/kernel_features.h"

#include <numbers>

#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

/// Of deviation 1 / sigma, by the method of Box and Muller.
void draw_normal(std::span<float> values, float sigma, Random& random) {
  std::vector<float> radii(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    const uint64_t bits = random.next();
    radii[i] = static_cast<float>(static_cast<int32_t>(bits >> 40) + 1) * 0x1p-24F;
    values[i] =
        static_cast<float>(static_cast<int32_t>(bits)) * (std::numbers::pi_v<float> * 0x1p-31F);
  }
  simd::routines().log(radii.data(), radii.size());
  simd::scale(radii, -2);
  simd::signed_power(radii, 0.5);
  simd::routines().cos(values.data(), values.size());
  simd::multiply(values, radii);
  simd::scale(values, 1 / sigma);
}

}  // namespace

Expansion fit_nystrom(const Gram& gram, size_t landmarks, uint64_t seed) {
  const Indices chosen = Random(seed).sample(gram.size(), landmarks);
  require_square_fits(chosen.size(), 4, "the landmarks' Gram matrix");
  auto [values, vectors] = principal_pairs(gram.block(chosen, chosen), {});
  for (size_t j = 0; j < values.size(); ++j) simd::scale(vectors.row(j), 1 / std::sqrt(values[j]));
  return {chosen, to_matrix(transposed(vectors)), std::vector<float>(values.size())};
}

FourierFeatures::FourierFeatures(std::vector<float> origin, size_t count, double sigma,
                                 uint64_t seed)
    : phases_(count) {
  require(count > 0 && sigma > 0, "Fourier features need a positive count and width");
  auto w = Matrix<float>::uninitialized(count, origin.size());
  for_each_row(count, w.cols(), [&](size_t j) {
    Random random(seed, j);
    draw_normal(w.row(j), static_cast<float>(sigma), random);
    phases_[j] = static_cast<float>(random.uniform(0, 2 * std::numbers::pi));
  });
  frequencies_ = {std::move(origin), std::move(w)};
}

Matrix<float> FourierFeatures::operator()(ConstView<float> x) const {
  Matrix<float> z = frequencies_(x);
  require(phases_.size() == z.cols(), "each frequency needs a phase");
  for_each_row(z.rows(), z.cols(), [&](size_t i) {
    simd::add_scaled(z.row(i), 1, phases_);
    simd::routines().cos(z.row(i).data(), z.cols());
    simd::scale(z.row(i), std::sqrt(2.0F / z.cols()));
  });
  return z;
}

}  // namespace mercer
