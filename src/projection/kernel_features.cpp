#include "mercer/projection/kernel_features.h"

#include <numbers>

#include "mercer/linalg/rows.h"

namespace mercer {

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
    for (float& value : w.row(j)) value = static_cast<float>(random.normal() / sigma);
    phases_[j] = static_cast<float>(random.uniform(0, 2 * std::numbers::pi));
  });
  frequencies_ = {std::move(origin), std::move(w)};
}

Matrix<float> FourierFeatures::operator()(ConstView<float> x) const {
  Matrix<float> z = frequencies_(x);
  add_to_rows(z, 1, phases_);
  for_each_row(z.rows(), z.cols(), [&](size_t i) {
    simd::routines().cos(z.row(i).data(), z.cols());
    simd::scale(z.row(i), std::sqrt(2.0F / z.cols()));
  });
  return z;
}

}  // namespace mercer
