#include "mercer/classifiers/scores.h"

#include "mercer/classifiers/confusion.h"
#include "mercer/classifiers/voting.h"
#include "support.h"

namespace mercer {
namespace {

TEST(Calibration, RecoversTheSharpnessThatDrewTheClasses) {
  const Matrix<float> scores = random_matrix(5000, 2, 1), p = probabilities(scores, 3);
  Random random(2);
  Indices classes(5000);
  for (size_t i = 0; i < classes.size(); ++i) classes[i] = random.uniform() < p(i, 0) ? 0 : 1;
  EXPECT_NEAR(fit_sharpness(scores, classes), 3, 0.2);
}

TEST(Calibration, KeepsTheWinnerOfANearTie) {
  EXPECT_EQ(largest_in_rows(probabilities(Matrix<float>{{0, 1e-12F}}, 1))[0], 1U);
}

TEST(Vote, RulesAndWeightsByHand) {
  const std::vector<Matrix<float>> members{{{0.6F, 0.4F}}, {{0.6F, 0.4F}}, {{0, 1}}};
  EXPECT_EQ(largest_in_rows(vote(members))[0], 0U);
  EXPECT_EQ(largest_in_rows(vote(members, {.weights = {1, 1, 3}}))[0], 1U);
  EXPECT_TRUE(close(vote(members, {.rule = VoteRule::mean}), Matrix<double>{{0.4, 0.6}}, 1e-6));
  EXPECT_EQ(largest_in_rows(vote({members[0], members[2]}))[0], 1U);
}

TEST(Vote, RandomTiesAreFairAndSeeded) {
  const std::vector members{one_hot(Indices(1000, 0), 3), one_hot(Indices(1000, 2), 3)};
  const Indices winners = largest_in_rows(vote(members, {.ties = TieBreak::random}));
  EXPECT_NEAR(std::ranges::count(winners, 2), 500, 60);
  EXPECT_EQ(std::ranges::count(winners, 1), 0);
  EXPECT_NE(largest_in_rows(vote(members, {.ties = TieBreak::random, .seed = 1})), winners);
}

TEST(Vote, FittedWeightsAreTheSharesOfRowsExplained) {
  EXPECT_NEAR(
      fit_vote_weights({one_hot({0, 0, 0, 0}, 2), one_hot({1, 1, 1, 1}, 2)}, {0, 0, 0, 1})[0], 0.75,
      1e-4);
}

TEST(Confusion, FiguresByHand) {
  const Confusion confusion(Labels(Indices{0, 0, 0, 1}), {0, 0, 1, 1});
  EXPECT_DOUBLE_EQ(confusion.accuracy(), 0.75);
  EXPECT_DOUBLE_EQ(confusion.mean_class_accuracy(), 5.0 / 6);
  EXPECT_DOUBLE_EQ(confusion.precision(1), 0.5);
  EXPECT_DOUBLE_EQ(confusion.standard_error(), std::sqrt(3.0) / 8);
  EXPECT_NEAR(PairedTest(Indices(7, 0), {0, 0, 0, 0, 0, 1, 0}, {1, 1, 1, 1, 1, 0, 0}).p_value,
              2 * 7.0 / 64, 1e-12);
}

}  // namespace
}  // namespace mercer
