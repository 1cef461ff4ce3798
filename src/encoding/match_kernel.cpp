#include "mercer/encoding/match_kernel.h"

#include "mercer/kernels/kernel.h"
#include "mercer/linalg/cholesky.h"

#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

/// Of the listed descriptors, keeps the closest to each word.
void keep_distinct(std::vector<uint32_t>& members, const Codebook::Nearest& nearest, size_t words) {
  constexpr uint32_t none = UINT32_MAX;
  std::vector<uint32_t> closest(words, none);
  for (const uint32_t t : members) {
    uint32_t& holder = closest[nearest.words[t]];
    if (holder == none || nearest.squared_distances[t] < nearest.squared_distances[holder])
      holder = t;
  }
  std::erase_if(members, [&](uint32_t t) { return closest[nearest.words[t]] != t; });
}

}  // namespace

MatchKernelEncoder::MatchKernelEncoder(Codebook dictionary, const MatchKernelOptions& options)
    : dictionary_(std::move(dictionary)),
      gamma_(static_cast<float>(
          options.gamma / typical_pairwise(Pairing::squared_difference, dictionary_.words()))),
      distinct_(options.distinct) {
  // G magnifies small eigenvalues, so they are found in double precision.
  const Matrix<double> words(dictionary_.words().view());
  const Matrix<double> dots = symmetric_product(words);
  Matrix<double> k(dots.rows(), dots.cols());
  for_each_row(k.rows(), k.cols(), [&](size_t i) {
    for (size_t j = 0; j < k.cols(); ++j)
      k(i, j) = std::exp(-gamma_ * (dots(i, i) - 2 * dots(i, j) + dots(j, j)));
  });
  for (size_t i = 0; i < k.rows(); ++i) k(i, i) += 1e-6;
  require(cholesky<double>(k),
          "the dictionary's kernel cannot be factored; the data needs scaling");
  g_ = Matrix<float>(inverse_transposed_upper<double>(k).view());
  packed_ = PackedMatrix(transposed(g_));
}

Matrix<float> MatchKernelEncoder::operator()(const DescriptorSet& set,
                                             const Pooling& pooling) const {
  const simd::Routines& routines = simd::routines();
  Codebook::Nearest nearest;
  Matrix<float> k = dictionary_.squared_distances(set.values, &nearest);
  simd::exp(k.flat(), -gamma_);
  const Matrix<float> cells = pooling.weights(set);
  const std::vector<float> ones(set.size(), 1);
  Matrix<float> means(cells.rows(), dictionary_.size());
  for (size_t cell = 0; cell < cells.rows(); ++cell) {
    const float* weights = cells.row(cell).data();
    std::vector<uint32_t> members(set.size());
    members.resize(routines.indices_above(members.data(), weights, 0, set.size()));
    if (distinct_) keep_distinct(members, nearest, dictionary_.size());
    const float mass =
        routines.weighted_rows(means.row(cell).data(), members.data(), members.size(), weights,
                               ones.data(), k.data(), k.cols());
    if (mass > 0) simd::scale(means.row(cell), 1 / mass);
  }
  Matrix<float> features = product(means, packed_);
  pooling.weigh_levels(features);
  return features;
}

}  // namespace mercer
