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

/// The mean of k's rows in each cell, over the descriptors that keep_distinct leaves there.
Matrix<float> distinct_means(const Matrix<float>& cells, const Matrix<float>& k,
                             const Codebook::Nearest& nearest) {
  const simd::Routines& routines = simd::routines();
  const std::vector<float> ones(k.rows(), 1);
  Matrix<float> means(cells.rows(), k.cols());
  for (size_t cell = 0; cell < cells.rows(); ++cell) {
    const float* weights = cells.row(cell).data();
    std::vector<uint32_t> members(k.rows());
    members.resize(routines.indices_above(members.data(), weights, 0, k.rows()));
    keep_distinct(members, nearest, k.cols());
    float mass = 0;
    routines.weighted_rows(
        means.row(cell).data(), &mass, 1,
        {members.data(), members.size(), k.data(), k.rows(), k.cols(), ones.data(), weights});
    if (mass > 0) simd::scale(means.row(cell), 1 / mass);
  }
  return means;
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
  pack();
}

void MatchKernelEncoder::pack() {
  constexpr size_t width = 128;
  const size_t words = dictionary_.size();
  require(g_.rows() == words && g_.cols() == words, "the matrix G does not match its dictionary");
  strips_.clear();
  for (size_t top = 0; top < words; top += width) {
    const size_t bottom = std::min(words, top + width);
    strips_.emplace_back(transposed(g_.block(top, 0, bottom - top, bottom)));
  }
}

Matrix<float> MatchKernelEncoder::operator()(const DescriptorSet& set,
                                             const Pooling& pooling) const {
  Codebook::Nearest nearest;
  Matrix<float> k = dictionary_.squared_distances(set.values, &nearest);
  simd::exp(k.flat(), -gamma_);
  const Matrix<float> cells = pooling.largest || !distinct_
                                  ? pooling.pooled(set, k)
                                  : distinct_means(pooling.weights(set), k, nearest);
  auto features = Matrix<float>::uninitialized(cells.rows(), cells.cols());
  for (const PackedMatrix& strip : strips_) {
    multiply(cells.block(0, 0, cells.rows(), strip.rows()), strip,
             features.block(0, strip.rows() - strip.cols(), cells.rows(), strip.cols()));
  }
  pooling.weigh_levels(features);
  return features;
}

}  // namespace mercer
