#include "mercer/classifiers/confusion.h"
#include "mercer/classifiers/kernel_weights.h"
#include "mercer/classifiers/lbfgs.h"
#include "mercer/classifiers/prototypes.h"
#include "mercer/classifiers/ridge.h"
#include "mercer/classifiers/scores.h"
#include "mercer/classifiers/softmax.h"
#include "support.h"

namespace mercer {
namespace {

TEST(Ridge, LeftOutErrorsEqualThoseOfRetraining) {
  const Blobs blobs(24, 3, 3, 1);
  const Matrix<float> k = gram_matrix(gaussian_kernel(2), blobs.x),
                      targets = one_hot(blobs.labels.classes, 3);
  for (const size_t copies : {1, 4}) {
    EXPECT_TRUE(close(
        DualRidge(k, targets, 0.1).left_out_errors(copies),
        tabulate(24, 3,
                 [&](size_t i, size_t c) {
                   Indices rest = all_indices(24);
                   std::erase_if(rest, [&](size_t row) { return row / copies == i / copies; });
                   return targets(i, c) -
                          DualRidge(pick_block(k, rest, rest), pick_rows(targets, rest), 0.1)
                              .expansion()
                              .evaluate(pick_block(k, {i}, rest))(0, c);
                 }),
        1e-4));
  }
}

TEST(Ridge, PrimalLeftOutErrorsEqualTheDualOnes) {
  const Blobs blobs(48, 5, 3, 1);
  const Matrix<float> targets = one_hot(blobs.labels.classes, 3);
  const DualRidge dual(gram_matrix(linear_kernel(), blobs.x), targets, 2);
  PrimalRidge primal(blobs.x, targets);
  primal.solve(2);
  const Indices rows = index_range(8, 20);
  for (const size_t copies : {1, 4})
    EXPECT_TRUE(close(primal.left_out_errors(rows, copies),
                      pick_rows(dual.left_out_errors(copies), rows), 1e-3));
}

TEST(Ridge, ChoosesAPenaltyDespiteAnOutlierAndRepeatedFeatures) {
  Blobs blobs(20'000, 6, 3, 3);
  for (size_t i = 0; i < blobs.x.rows(); ++i) {
    blobs.x(i, 4) = blobs.x(i, 3);
    blobs.x(i, 5) = 0;
  }
  blobs.x(Random(0).sample(20'000, 6000)[0], 5) = 1e4;
  const Ridge ridge = train_ridge(Gram(linear_kernel(), blobs.x), blobs.labels);
  EXPECT_GT(Confusion(blobs.labels, largest_in_rows(ridge.scores.evaluate(blobs.x))).accuracy(),
            0.7);
}

TEST(Prototypes, FindAClassWhoseOwnScoreNeverLeads) {
  const Matrix<float> typical{{0.8F, 0.1F, 0.1F}, {0.1F, 0.8F, 0.1F}, {0.4F, 0.3F, 0.3F}};
  Indices classes = all_indices(300);
  for (size_t& k : classes) k %= 3;
  Matrix<float> scores = random_matrix(300, 3, 1, -0.02, 0.02);
  simd::add_scaled(scores.flat(), 1, pick_rows(typical, classes).flat());
  EXPECT_EQ(largest_in_rows(typical)[2], 0U);
  EXPECT_EQ(largest_in_rows(fit_prototypes(scores, classes)(scores)), classes);
}

TEST(Ridge, PrototypesRescoreThePlainSolution) {
  const Blobs blobs(60, 5, 4, 1);
  const Gram gram(gaussian_kernel(2), blobs.x);
  Matrix<float> left_out = one_hot(blobs.labels.classes, 4);
  const DualRidge plain(gram.values(), left_out, 0.5 * kernel_variance(gram));
  simd::add_scaled(left_out.flat(), -1, plain.left_out_errors().flat());
  const Ridge ridge = train_ridge(gram, blobs.labels, {.penalty = 0.5, .prototypes = true});
  EXPECT_TRUE(close(
      ridge.scores.evaluate(gram.values()),
      fit_prototypes(left_out, blobs.labels.classes)(plain.expansion().evaluate(gram.values())),
      1e-4));
}

TEST(Ridge, PrimalDualAndIterativeSolutionsAgree) {
  const Blobs blobs(700, 6, 3, 1);
  const Indices rows = all_indices(700);
  const auto scores = [&](const Gram& gram) {
    return train_ridge(gram, blobs.labels, {.penalty = 0.5})
        .scores.evaluate(gram, {0, 1, 2, 3}, rows);
  };
  const Gram linear(linear_kernel(), blobs.x);
  EXPECT_TRUE(train_ridge(linear, blobs.labels, {.penalty = 0.5}).scores.primal);
  EXPECT_TRUE(close(scores(linear), scores(Gram(linear.values())), 1e-3));
  const Matrix<float> exact = scores(Gram(gaussian_kernel(2), blobs.x));
  const MemoryBudget budget(1'500'000);
  EXPECT_TRUE(close(scores(Gram(gaussian_kernel(2), blobs.x)), exact, 1e-2));
}

// Without room for a square matrix of either size, and never with a Gram matrix.
TEST(Ridge, ALargeLinearOneMeetsItsNormalEquations) {
  const Blobs blobs(420, 400, 3, 0.2);
  const Vectors floats = share(blobs.x), bytes = std::make_shared<const QuantizedMatrix>(blobs.x);
  for (const Vectors& x : {floats, bytes}) {
    const Matrix<float> k = symmetric_product(*x.matrix());
    const MemoryBudget budget(2'000'000);
    const Gram gram(linear_kernel(), x);
    std::string solver;
    const Expansion f =
        train_ridge(gram, blobs.labels, {.penalty = 0.5},
                    {.on_iteration = [&](const Iteration& at) { solver = at.solver; }})
            .scores;
    EXPECT_EQ(solver, "conjugate gradients");
    Matrix<float> targets = f.evaluate(k);  // (K + lambda I) A + 1 b^T
    simd::add_scaled(targets.flat(), 0.5 * kernel_variance(gram), f.coefficients.flat());
    EXPECT_TRUE(close(targets, one_hot(blobs.labels.classes, 3), 3 * class_tolerance));
  }
}

TEST(Ridge, ChoosesItsSolverByShapeAndPenalty) {
  const auto linear = [](size_t rows, size_t width) {
    return Gram(linear_kernel(),
                VectorSet(rows, [width](size_t) { return Matrix<float>(1, width); }));
  };
  const MemoryBudget budget(8'000'000'000);
  EXPECT_EQ(ridge_solver(linear(20'000, 3000), 0.3), RidgeSolver::primal);
  EXPECT_EQ(ridge_solver(linear(3000, 20'000), 0.3), RidgeSolver::dual);
  EXPECT_EQ(ridge_solver(linear(20'000, 8193), 0.3), RidgeSolver::iterative);
  EXPECT_EQ(ridge_solver(linear(20'000, 8193), 0.3, 300), RidgeSolver::primal);
  EXPECT_EQ(ridge_solver(linear(20'000, 8193), 0.001), RidgeSolver::primal);
  EXPECT_EQ(ridge_solver(linear(60'000, 70'000), 0.001), RidgeSolver::iterative);
}

TEST(Ridge, ChoosesALargerPenaltyForNoisierLabels) {
  const auto chosen = [](double spread) {
    const Blobs blobs(120, 10, 2, spread);
    return train_ridge(Gram(gaussian_kernel(3), blobs.x), blobs.labels).penalty;
  };
  EXPECT_GT(chosen(0), 10 * chosen(3));
}

TEST(KernelWeigher, PrefersTheInformativeKernel) {
  const Blobs blobs(150, 5, 3, 2);
  KernelWeigher weigher(blobs.labels);
  weigher.add(Gram(gaussian_kernel(1), random_matrix(150, 5, 3)));
  weigher.add(Gram(gaussian_kernel(3), blobs.x));
  EXPECT_LT(weigher.weights()[0], 0.1 * weigher.weights()[1]);
}

TEST(Lbfgs, MinimisesRosenbrocksValley) {
  std::vector<float> point{-1.2F, 1};
  minimize(
      [](const std::vector<float>& p, std::vector<float>& gradient) {
        const float bend = p[1] - p[0] * p[0];
        gradient = {-400 * p[0] * bend - 2 * (1 - p[0]), 200 * bend};
        return 100 * bend * bend + (1 - p[0]) * (1 - p[0]);
      },
      point, [](double) { return true; });
  EXPECT_NEAR(point[0], 1, 1e-2);
  EXPECT_NEAR(point[1], 1, 2e-2);
}

TEST(Softmax, ReproducesTheClassFrequenciesWithoutAPenalty) {
  const Matrix<float> x{{500}, {500}, {500}, {500}, {501}, {501}, {501}};
  const Expansion model =
      train_softmax(x, Labels(Indices{0, 0, 0, 1, 0, 1, 1}), {.penalty = 0, .holdout = 0});
  EXPECT_TRUE(close(probabilities(model.evaluate(Matrix<float>{{500}, {501}}), 1),
                    Matrix<double>{{0.75, 0.25}, {1.0 / 3, 2.0 / 3}}, 2e-3));
}

TEST(Softmax, ReachesTheOptimumOfUnevenColumnsInFewSteps) {
  Blobs blobs(600, 130, 3, 0.1);
  for (size_t i = 0; i < 600; ++i) {
    for (size_t j = 0; j < 130; ++j) blobs.x(i, j) /= 1.0F + j;
  }
  const double lambda = 1e-3 * simd::sum(column_variances(blobs.x, column_means(blobs.x)));
  const Expansion model = train_softmax(
      blobs.x, blobs.labels, {.penalty = 1e-3, .iterations = 40, .holdout = 0, .tolerance = 0});
  // At the optimum, lambda W = X^T (Y - P).
  Matrix<float> errors = one_hot(blobs.labels.classes, 3);
  simd::add_scaled(errors.flat(), -1, probabilities(model.evaluate(blobs.x), 1).flat());
  simd::scale(errors.flat(), static_cast<float>(1 / lambda));
  const Matrix<float> x = centred(blobs.x, column_means(blobs.x));
  const size_t faint = 100;  // The strong columns magnify rounding errors.
  const Matrix<float> weights(model.coefficients.row_range(faint, 130));
  EXPECT_TRUE(close(product(transposed(x.block(0, faint, 600, 30)), errors), weights,
                    0.01 * simd::largest_magnitude(weights.flat())));
}

TEST(Softmax, StopsEarlyOnNoise) {
  const Blobs noise(200, 150, 2, 0);
  const auto iterations = [&](double holdout) {
    size_t last = 0;
    train_softmax(noise.x, noise.labels, {.penalty = 1e-6, .holdout = holdout},
                  {.on_iteration = [&](const Iteration& at) { last = at.number; }});
    return last;
  };
  EXPECT_LT(3 * iterations(0.3), iterations(0));
}

TEST(KernelLogistic, LearnsExclusiveOr) {
  const Gram gram(gaussian_kernel(0.5), Matrix<float>{{0, 0}, {0, 1}, {1, 0}, {1, 1}});
  const Indices classes{0, 1, 1, 0};
  EXPECT_EQ(largest_in_rows(train_kernel_logistic(gram, Labels(classes)).evaluate(gram.values())),
            classes);
}

}  // namespace
}  // namespace mercer
