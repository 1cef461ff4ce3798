#include "mercer/projection/skdes.h"

#include "support.h"

namespace mercer {
namespace {

TEST(Skdes, LossByHand) {
  // Points 0 and 1 share a class; 1.5 is the impostor. Distances: 1, 2.25 and 0.25.
  const MarginLoss loss(Matrix<float>{{0}, {1}, {1.5}}, 1, {0, 0, 1}, 4, 0.5);
  const auto hinge = [](double x) { return std::log1p(std::exp(10 * x)) / 10; };
  EXPECT_NEAR(loss(Matrix<float>{{1}}).loss, (0.5 + hinge(2 - 2.25) + 0.5 + hinge(2 - 0.25)) / 3,
              1e-6);
}

TEST(Skdes, GradientEqualsFiniteDifferences) {
  const Blobs blobs(24, 8, 3, 1);
  const MarginLoss loss(blobs.x, 4, blobs.labels.classes, 4, 0.5);
  const Matrix<float> factor = random_matrix(3, 4, 1, -0.3, 0.3);
  const Matrix<float> by_chain_rule =
      product(factor, loss(factor).gradient);  // half of d loss / d factor
  const auto moved = [&](size_t i, size_t j, float step) {
    Matrix<float> changed = factor;
    changed(i, j) += step;
    return loss(changed).loss;
  };
  EXPECT_TRUE(close(by_chain_rule,
                    tabulate(3, 4,
                             [&](size_t i, size_t j) {
                               return (moved(i, j, 1e-3F) - moved(i, j, -1e-3F)) / 4e-3;
                             }),
                    0.003 * simd::largest_magnitude(by_chain_rule.flat())));
}

TEST(Skdes, ALargerPenaltyLowersTheRank) {
  const Blobs blobs(160, 12, 16, 1.5);
  const auto rank = [&](SkdesOptions options) {
    return fit_skdes(blobs.x, 12, blobs.labels, options).directions().rows();
  };
  EXPECT_GT(rank({.penalty = 1e-5}), rank({.penalty = 0.1}));
  EXPECT_GT(rank({.penalty = 0.1}), rank({.penalty = 0.9}));
  EXPECT_EQ(rank({.rank = 3}), 3U);
}

TEST(Skdes, FindsTheQuietInformativeDirectionAtAnyScale) {
  Matrix<float> x = random_matrix(80, 5, 1);
  const Labels labels = Blobs(80, 1, 2, 1).labels;
  for (size_t i = 0; i < 80; ++i) x(i, 2) = 0.02F * x(i, 2) + 0.5F * labels.classes[i];
  const Matrix<float> directions = fit_skdes(x, 5, labels, {}).directions();
  EXPECT_GT(std::abs(directions(0, 2)), 0.9 * simd::norm(directions.row(0)));
  simd::scale(x.flat(), 1024);
  Matrix<float> scaled = fit_skdes(x, 5, labels, {}).directions();
  simd::scale(scaled.flat(), 1024);
  EXPECT_TRUE(close(scaled, directions, 1e-4));
}

TEST(Skdes, ShrinksTowardsTheIdentityWithoutChangingTheTargetDistances) {
  const Blobs blobs(90, 6, 3, 1);
  const auto factor = [&](double shrink) {
    return fit_skdes(blobs.x, 6, blobs.labels, {.whiten = 0, .shrink = shrink}).directions();
  };
  const MarginLoss loss(blobs.x, 6, blobs.labels.classes, 4, 0.5);
  const Matrix<float> learned = symmetric_product(transposed(factor(0)));
  const double even =
      loss.mean_target_distance(factor(0)) / loss.mean_target_distance(Matrix<float>::identity(6));
  EXPECT_TRUE(close(
      symmetric_product(transposed(factor(0.3))),
      tabulate(6, 6,
               [&](size_t i, size_t j) { return 0.7 * learned(i, j) + (i == j ? 0.3 * even : 0); }),
      1e-3 * even));
}

TEST(Skdes, IgnoresAllButTheLeadingComponentsIfAsked) {
  Blobs blobs(90, 3, 3, 1);
  for (size_t i = 0; i < 90; ++i) blobs.x(i, 1) = 0.01F * blobs.labels.classes[i];
  const auto share_of_the_faint_one = [&](size_t components) {
    const Matrix<float> directions =
        fit_skdes(blobs.x, 3, blobs.labels, {.whiten = 1, .components = components}).directions();
    return std::abs(directions(0, 1)) / simd::norm(directions.row(0));
  };
  EXPECT_GT(share_of_the_faint_one(0), 0.9);
  EXPECT_LT(share_of_the_faint_one(2), 0.1);
}

}  // namespace
}  // namespace mercer
