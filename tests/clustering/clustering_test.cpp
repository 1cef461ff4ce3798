#include "mercer/clustering/kmeans.h"
#include "mercer/clustering/mixture.h"
#include "support.h"

namespace mercer {
namespace {

Progress collecting(std::vector<double>& values) {
  return {.on_iteration = [&values](const Iteration& at) { values.push_back(at.value); }};
}

TEST(Codebook, DistancesMatchTheFormulaFarFromZero) {
  at_every_level([] {
    const Matrix<float> words = random_matrix(19, 7, 1, 999, 1001),
                        x = random_matrix(53, 7, 2, 999, 1001);
    Codebook::Nearest nearest;
    Matrix<float> distances = Codebook(words).squared_distances(x, &nearest);
    EXPECT_TRUE(close(distances,
                      tabulate(53, 19,
                               [&](size_t i, size_t k) {
                                 return sum_over(7, [&](size_t p) {
                                   return std::pow(x(i, p) - words(k, p), 2);
                                 });
                               }),
                      1e-4));
    simd::scale(distances.flat(), -1);
    EXPECT_EQ(nearest.words, largest_in_rows(distances));
  });
}

TEST(KMeans, SolvesACaseByHand) {
  Matrix<float> centres = fit_kmeans(Matrix<float>{{0}, {2}, {100}, {104}, {50}}, {.k = 3}).words();
  std::ranges::sort(centres.flat());
  EXPECT_TRUE(close(centres, Matrix<float>{{1}, {50}, {102}}, 0));
}

TEST(KMeans, ObjectiveNeverRisesAndNoClusterIsEmpty) {
  const Matrix<float> x = Blobs(600, 5, 4, 2).x;
  std::vector<double> objective;
  const Codebook words = fit_kmeans(x, {.k = 90, .iterations = 100}, collecting(objective));
  EXPECT_GT(objective.size(), 2U);
  EXPECT_TRUE(std::ranges::is_sorted(objective, std::greater()));
  const Indices owners = words.nearest(x).words;
  EXPECT_EQ(std::set(owners.begin(), owners.end()).size(), 90U);
}

TEST(KMeans, EachIterationIsLloydsDespiteTheBounds) {
  for (const size_t dimension : {2, 12}) {
    const Matrix<float> x = Blobs(3000, dimension, 4, 2).x;
    for (const size_t done : {3, 4, 9}) {
      const Indices owners = fit_kmeans(x, {.k = 150, .iterations = done}).nearest(x).words;
      const auto mean = [&](size_t j, size_t p) {
        return sum_over(3000, [&](size_t i) { return owners[i] == j ? x(i, p) : 0; }) /
               std::ranges::count(owners, j);
      };
      EXPECT_TRUE(close(fit_kmeans(x, {.k = 150, .iterations = done + 1}).words(),
                        tabulate(150, dimension, mean), 1e-5));
    }
  }
}

TEST(Clustering, CopesWithFewerDistinctPointsThanClusters) {
  const Matrix<float> x{{1, 5}, {1, 5}, {1, 5}, {2, 5}, {2, 5}};
  EXPECT_LT(simd::sum(fit_kmeans(x, {.k = 4}).nearest(x).squared_distances), 1e-6);
  EXPECT_TRUE(all_finite(fit_mixture(x, {.k = 4}).assign(x).posteriors));
  EXPECT_TRUE(all_finite(fit_mixture(Matrix<float>(9, 2, 3), {.k = 2}).assign(x).posteriors));
  EXPECT_REFUSAL(fit_kmeans(x, {.k = 6}), "lower k");
}

TEST(Mixture, LikelihoodNeverFalls) {
  std::vector<double> likelihood;
  fit_mixture(Blobs(900, 6, 5, 1.5).x, {.k = 7, .iterations = 25, .kmeans_iterations = 1},
              collecting(likelihood));
  ASSERT_EQ(likelihood.size(), 25U);
  for (size_t i = 1; i < 25; ++i) EXPECT_GE(likelihood[i], likelihood[i - 1] - 1e-5);
  EXPECT_GT(likelihood.back(), likelihood.front() + 0.01);
}

TEST(Mixture, RecoversItsSourceFarFromZero) {
  Matrix<float> x(4000, 1);
  Random random(1);
  for (size_t i = 0; i < 4000; ++i)
    x(i, 0) =
        static_cast<float>(i % 4 == 0 ? 10'010 + 2 * random.normal() : 10'000 + random.normal());
  const GaussianMixture mixture = fit_mixture(x, {.k = 2});
  const size_t wide = mixture.means()(0, 0) > 10'005 ? 0 : 1;
  EXPECT_NEAR(mixture.weights()[wide], 0.25, 0.01);
  EXPECT_NEAR(mixture.means()(wide, 0), 10'010, 0.2);
  EXPECT_NEAR(mixture.variances()(wide, 0), 4, 0.5);
  EXPECT_NEAR(mixture.variances()(1 - wide, 0), 1, 0.1);
}

}  // namespace
}  // namespace mercer
