#include <numbers>

#include "mercer/encoding/fisher.h"
#include "mercer/encoding/match_kernel.h"
#include "mercer/encoding/words.h"
#include "support.h"

namespace mercer {
namespace {

/// Two descriptors at the top left, and one at the bottom right.
DescriptorSet three_descriptors() {
  DescriptorSet set(Matrix<float>{{1}, {8}, {13}});
  set.x = set.y = {0.1F, 0.2F, 0.9F};
  return set;
}

TEST(Pooling, GridsPyramidsAndWindowsByHand) {
  const DescriptorSet set = three_descriptors();
  EXPECT_TRUE(close(mean_descriptors(set, {.pyramid = 2}),
                    Matrix<double>{{22.0 / 3}, {4.5 / 2}, {0}, {0}, {13.0 / 2}}, 1e-5));
  const Matrix<float> soft = Pooling{.grid = 2, .overlap = 0.5}.weights(set);
  EXPECT_NEAR(soft(0, 2) / soft(0, 0), std::exp(-2 * (1.3 * 1.3 - 0.3 * 0.3) / (2 * 0.25)), 1e-6);
  const double half_root = std::sqrt(0.5);
  EXPECT_TRUE(close(Normalization{}(Matrix<float>{{9, -16}, {0, 100}}),
                    Matrix<double>{{0.6 * half_root, -0.8 * half_root}, {0, half_root}}, 1e-6));
}

TEST(Pooling, KeepsTheLargestByHand) {
  DescriptorSet set(Matrix<float>{{1, -5}, {3, -7}, {-2, 4}});
  set.x = {0.1F, 0.2F, 0.9F};
  set.y = {0.1F, 0.2F, 0.9F};
  EXPECT_EQ((Pooling{.pyramid = 2, .largest = true}.pooled(set, set.values)),
            (Matrix<float>{{3, 4}, {3, -5}, {0, 0}, {0, 0}, {-2, 4}}));
}

TEST(Words, EncodeByHand) {
  const Codebook words(Matrix<float>{{0}, {10}});
  const DescriptorSet set = three_descriptors();
  EXPECT_TRUE(close(bag_of_words(words, set, {}), Matrix<double>{{1.0 / 3, 2.0 / 3}}, 1e-6));
  EXPECT_TRUE(close(vlad(words, set, {}), Matrix<double>{{1.0 / 3, (-2.0 + 3) / 3}}, 1e-6));
  EXPECT_TRUE(
      close(triangle_codes(words, set, {}), Matrix<double>{{4.0 / 3, (3.0 + 5) / 3}}, 1e-5));
}

TEST(Words, RidgeCodesZeroTheGradientOfEquation6) {
  const Matrix<float> words = random_matrix(9, 4, 1), x = random_matrix(3, 4, 2);
  Matrix<float> codes = ridge_coder(Codebook(words), 0.1)(x), residual = x;
  multiply(codes, words, residual, subtract_from);
  simd::scale(codes.flat(), 0.1F * simd::sum(squared_row_norms(words)) / 9);
  EXPECT_TRUE(close(product(residual, transposed(words)), codes, 1e-5));
}

TEST(Fisher, IsTheNormalisedGradientOfTheLikelihood) {
  constexpr size_t k = 3, d = 5, count = 21;
  const std::vector<float> weights{0.2F, 0.3F, 0.5F};
  const Matrix<float> means = random_matrix(k, d, 1), variances = random_matrix(k, d, 2, 0.3, 1),
                      x = random_matrix(count, d, 3);
  // Parameter j is numbered as the vector is: means and deviations by component, then log-weights.
  const auto likelihood = [&](size_t j, double step) {
    const auto nudge = [&](size_t parameter) { return parameter == j ? step : 0; };
    const auto weight = [&](size_t c) { return weights[c] * std::exp(nudge(2 * k * d + c)); };
    return sum_over(count, [&](size_t t) {
      return std::log(sum_over(k,
                               [&](size_t c) {
                                 return weight(c) / sum_over(k, weight) *
                                        std::exp(sum_over(d, [&](size_t p) {
                                          const double sigma = std::sqrt(double{variances(c, p)}) +
                                                               nudge(2 * c * d + d + p);
                                          return -0.5 * std::pow((double{x(t, p)} - means(c, p) -
                                                                  nudge(2 * c * d + p)) /
                                                                     sigma,
                                                                 2) -
                                                 std::log(sigma * std::sqrt(2 * std::numbers::pi));
                                        }));
                               })) /
             count;
    });
  };
  const Matrix<double> expected = tabulate(1, k * (2 * d + 1), [&](size_t, size_t j) {
    const double slope = (likelihood(j, 1e-5) - likelihood(j, -1e-5)) / 2e-5;
    if (j >= 2 * k * d) return slope / std::sqrt(weights[j - 2 * k * d]);
    const size_t c = j / (2 * d);
    return slope * std::sqrt(variances(c, j % d) / (weights[c] * (j / d % 2 == 0 ? 1 : 2)));
  });
  at_every_level([&] {
    const GaussianMixture mixture(weights, means, variances);
    EXPECT_NEAR(mixture.assign(x).log_likelihood / count, likelihood(0, 0), 1e-5);
    EXPECT_TRUE(close(FisherEncoder(mixture, {.threshold = 0})(DescriptorSet(x)), expected, 1e-5));
  });
}

TEST(Fisher, TemperatureSoftensPosteriorsAndAnEmptySetGivesZeros) {
  const GaussianMixture mixture({0.5F, 0.5F}, {{-1}, {1}}, {{1}, {1}});
  EXPECT_NEAR(mixture.assign(Matrix<float>{{1}}, 4).posteriors(0, 1), 1 / (1 + std::exp(-2.0 / 4)),
              1e-6);
  EXPECT_TRUE(close(FisherEncoder(mixture, {})(DescriptorSet(Matrix<float>(0, 1)), {.grid = 2}),
                    Matrix<float>(4, 6), 0));
}

TEST(MatchKernel, DotProductIsTheMeanKernelOfTwoSets) {
  const MatchKernelEncoder encode(Codebook(random_matrix(300, 2, 1)),
                                  {.gamma = 2, .distinct = false});
  const Matrix<float> p = random_matrix(5, 2, 2), q = random_matrix(7, 2, 3);
  const double exact = sum_over(35,
                                [&](size_t i) {
                                  return std::exp(-encode.gamma() * sum_over(2, [&](size_t j) {
                                    return std::pow(p(i / 7, j) - q(i % 7, j), 2);
                                  }));
                                }) /
                       35;
  EXPECT_NEAR(simd::dot(encode(DescriptorSet(p)).flat(), encode(DescriptorSet(q)).flat()), exact,
              1e-3);
}

TEST(MatchKernel, CountsOnlyTheClosestDescriptorToEachWord) {
  const MatchKernelEncoder encode(Codebook(Matrix<float>{{0}, {10}}), {});
  EXPECT_TRUE(
      close(encode(three_descriptors()), encode(DescriptorSet(Matrix<float>{{1}, {8}})), 1e-6));
}

}  // namespace
}  // namespace mercer
