#include "mercer/classifiers/svm.h"

#include "mercer/classifiers/linear_svm.h"
#include "support.h"

namespace mercer {
namespace {

SmoProblem binary_problem(const Labels& labels, double c) {
  SmoProblem problem{all_indices(labels.size())};
  for (const size_t k : labels.classes) {
    problem.targets.push_back(k == 0 ? 1 : -1);
    problem.costs.push_back(k == 0 ? c : 2 * c);
  }
  return problem;
}

void expect_kkt(const Matrix<float>& k, const SmoProblem& problem, const SmoSolution& solution,
                bool squared_hinge) {
  EXPECT_TRUE(solution.converged);
  EXPECT_NEAR(simd::sum(solution.beta), 0, 1e-9);
  for (size_t i = 0; i < k.rows(); ++i) {
    const double alpha = problem.targets[i] * solution.beta[i], c = problem.costs[i];
    const double slack =
        1 - problem.targets[i] * (solution.bias + sum_over(k.rows(), [&](size_t j) {
                                    return solution.beta[j] * k(i, j);
                                  }));
    ASSERT_GE(alpha, 0);
    if (squared_hinge) {
      ASSERT_NEAR(alpha / (2 * c), std::max(0.0, slack), 2e-3);
    } else {
      ASSERT_TRUE(alpha <= c && (alpha == 0 || slack > -2e-3) && (alpha == c || slack < 2e-3))
          << alpha << ' ' << slack;
    }
  }
}

Indices svm_predictions(const Matrix<float>& x, const Labels& labels, const Matrix<float>& unseen,
                        const SvmOptions& options) {
  const Svm svm = train_svm(Gram(linear_kernel(), x), labels, options);
  return largest_in_rows(
      svm.rule.scores(svm.machines.evaluate(gram_matrix(linear_kernel(), unseen, x))));
}

TEST(Smo, SolvesACaseByHand) {
  // The margin runs from 1 to 3: f(x) = x - 2.
  const SmoSolution solution =
      solve_smo(Gram(linear_kernel(), Matrix<float>{{0}, {1}, {3}, {7}}),
                {all_indices(4), {-1, -1, 1, 1}, {9, 9, 9, 9}}, {.tolerance = 1e-8});
  EXPECT_NEAR(solution.beta[1], -0.5, 1e-7);
  EXPECT_NEAR(solution.beta[2], 0.5, 1e-7);
  EXPECT_NEAR(solution.bias, -2, 1e-6);
  EXPECT_NEAR(solution.objective, 0.5, 1e-7);
}

TEST(Smo, MeetsTheKktConditions) {
  const Blobs blobs(401, 3, 2, 1.5);
  const Gram gram(gaussian_kernel(2), blobs.x);
  at_every_level([&] {
    for (const double c : {0.1, 100.0}) {
      for (const SmoOptions& options :
           {SmoOptions{}, SmoOptions{.shrinking = false}, SmoOptions{.squared_hinge = true}}) {
        const SmoProblem problem = binary_problem(blobs.labels, c);
        expect_kkt(gram.values(), problem, solve_smo(gram, problem, options),
                   options.squared_hinge);
      }
    }
  });
}

TEST(Smo, MeetsThemWithoutRoomForTheGramMatrix) {
  const Blobs blobs(1500, 4, 2, 1);
  const Matrix<float> k = gram_matrix(gaussian_kernel(1), blobs.x);
  const SmoProblem problem = binary_problem(blobs.labels, 3);
  const MemoryBudget budget(8'000'000);
  const Gram gram(gaussian_kernel(1), blobs.x);
  ASSERT_FALSE(gram.fits());
  expect_kkt(k, problem, solve_smo(gram, problem), false);
}

TEST(Smo, ReachesDigitsThatFloatsLackAndGivesItsOutputs) {
  const Blobs blobs(150, 3, 2, 1.5);
  const Gram gram(gaussian_kernel(1), blobs.x);
  SmoProblem problem = binary_problem(blobs.labels, 10);
  const SmoOptions options{.squared_hinge = true, .tolerance = 1e-9};
  const SmoSolution solution = solve_smo(gram, problem, options);
  for (size_t i = 0; i < gram.size(); ++i) {
    const double output =
        sum_over(gram.size(), [&](size_t j) { return solution.beta[j] * gram.values()(i, j); });
    ASSERT_NEAR(solution.outputs[i], output, 1e-11);
    const double slack = 1 - problem.targets[i] * (output + solution.bias);
    ASSERT_NEAR(std::abs(solution.beta[i]) / (2 * problem.costs[i]), std::max(0.0, slack), 2e-9);
  }
  problem.start = solution.beta;
  problem.start_outputs = solution.outputs;
  EXPECT_EQ(solve_smo(gram, problem, options).iterations, 0U);
}

TEST(Svm, WarmStartsReachTheSameObjective) {
  const Blobs blobs(150, 3, 3, 1.5);
  const Gram gram(gaussian_kernel(2), blobs.x);
  const Svm earlier = train_svm(gram, blobs.labels, {.c = 1});
  for (const double c : {0.3, 3.0}) {
    const Svm cold = train_svm(gram, blobs.labels, {.c = c}),
              warm = train_svm(gram, blobs.labels, {.c = c}, {}, &earlier);
    for (size_t m = 0; m < 3; ++m)
      EXPECT_NEAR(warm.solutions[m].objective / cold.solutions[m].objective, 1, 1e-4);
  }
}

TEST(Svm, AWarmStartAtTheSolutionTakesNoSteps) {
  const Blobs blobs(150, 3, 2, 1.5);
  const Gram gram(gaussian_kernel(2), blobs.x);
  const Svm cold = train_svm(gram, blobs.labels);
  EXPECT_GT(cold.solutions[0].iterations, 20U);
  EXPECT_EQ(train_svm(gram, blobs.labels, {}, {}, &cold).solutions[0].iterations, 0U);
}

TEST(Svm, EachPairsMachineIsTheBinaryOneOnItsRows) {
  const Blobs blobs(40, 3, 4, 1);
  const Gram gram(gaussian_kernel(2), blobs.x);
  const SvmOptions options{.smo = {.tolerance = 1e-7}};
  const Expansion machines = train_svm(gram, blobs.labels, options).machines;
  EXPECT_EQ(machines.coefficients.cols(), 3U);
  const Matrix<float> values = machines.evaluate(gram.values());
  const Indices all = all_indices(40);
  for (size_t a = 0, pair = 0; a < 4; ++a) {
    for (size_t b = a + 1; b < 4; ++b, ++pair) {
      Indices rows = all, sides;
      std::erase_if(rows, [&](size_t i) { return i % 4 != a && i % 4 != b; });
      for (const size_t i : rows) sides.push_back(i % 4 == a ? 0 : 1);
      const Svm binary = train_svm(gram.subset(rows), Labels(sides), options);
      EXPECT_TRUE(
          close(pick_block(values, all, {pair}), binary.machines.evaluate(gram, all, rows), 1e-4));
    }
  }
}

TEST(Svm, BothSchemesSeparateClasses) {
  const Blobs training(100, 6, 5, 6), unseen(50, 6, 5, 6, 2);
  for (const Multiclass scheme : {Multiclass::one_versus_one, Multiclass::one_versus_all}) {
    EXPECT_EQ(svm_predictions(training.x, training.labels, unseen.x, {.multiclass = scheme}),
              unseen.labels.classes);
  }
}

TEST(Svm, ClassWeightsMoveTheBoundary) {
  const Blobs blobs(100, 1, 2, 0.3);
  EXPECT_EQ(
      svm_predictions(blobs.x, blobs.labels, Matrix<float>{{0}}, {.class_weights = {9, 1}})[0], 0U);
  EXPECT_EQ(
      svm_predictions(blobs.x, blobs.labels, Matrix<float>{{0}}, {.class_weights = {1, 9}})[0], 1U);
}

TEST(Svm, TiesBreakByMarginAndNeverByClassNumber) {
  // 0 beats 1, 1 beats 2, and 2 beats 0 by the most.
  EXPECT_EQ(
      largest_in_rows(DecisionRule{{0, 1, 2}, true}.scores(Matrix<float>{{0.1F, -0.9F, 0.2F}}))[0],
      2U);
  const Matrix<float> corners = Matrix<float>::identity(3), centre(1, 3);
  const size_t winning_row = svm_predictions(corners, Labels(all_indices(3)), centre, {})[0];
  for (Indices numbers = all_indices(3); std::ranges::next_permutation(numbers).found;) {
    EXPECT_EQ(svm_predictions(corners, Labels(numbers), centre, {})[0], numbers[winning_row]);
  }
}

TEST(Svm, ReportsTheIterationCap) {
  const Blobs blobs(60, 2, 2, 1);
  std::string warning;
  train_svm(Gram(linear_kernel(), blobs.x), blobs.labels, {.smo = {.iterations = 3}},
            {.on_warning = [&](const std::string& message) { warning = message; }});
  EXPECT_TRUE(contains(warning, "cap of 3 iterations"));
}

TEST(Svm, SaysThatAHugeConstantFeatureNeedsScaling) {
  EXPECT_REFUSAL(train_svm(Gram(polynomial_kernel(2, 1, 1), Matrix<float>{{1e6, 0}, {1e6, 1}}),
                           Labels(all_indices(2))),
                 "needs scaling");
}

TEST(Svm, EndsOnDuplicateRowsWithOppositeLabels) {
  const Matrix<float> x{{1}, {1}, {-4}, {6}};
  EXPECT_EQ(svm_predictions(x, Labels(Indices{0, 1, 0, 1}), Matrix<float>{{-4}, {6}}, {}),
            (Indices{0, 1}));
}

/// |w|^2 / 2 + the costs of the violations, which no dual objective can exceed.
double primal_objective(const Matrix<float>& x, const SmoProblem& problem, const LinearSvm& svm,
                        bool squared_hinge) {
  return simd::dot(svm.weights, svm.weights) / 2.0 + sum_over(x.rows(), [&](size_t i) {
           const double f = svm.dual.bias + sum_over(x.cols(), [&](size_t j) {
                              return double{svm.weights[j]} * x(i, j);
                            });
           return problem.costs[i] *
                  std::pow(std::max(0.0, 1 - problem.targets[i] * f), squared_hinge ? 2 : 1);
         });
}

TEST(LinearSvm, ClosesTheDualityGapWhateverTheShapeScaleAndCost) {
  for (const auto& [rows, width] : {std::pair(300, 1), {500, 7}, {150, 140}, {70, 300}}) {
    for (const float scale : {0.01F, 1.0F, 100.0F}) {
      Blobs blobs(rows, width, 2, 2 / std::sqrt(width));
      simd::scale(blobs.x.flat(), scale, 3 * scale);
      for (const double c : {1e-4, 0.1, 10.0}) {
        for (const bool squared : {false, true}) {
          SCOPED_TRACE(
              text(rows, " x ", width, ", scale ", scale, ", c ", c, ", squared ", squared));
          const SmoProblem problem = binary_problem(blobs.labels, c);
          const LinearSvm svm = solve_linear_svm(share(blobs.x), problem, {squared, 1e-6});
          EXPECT_TRUE(svm.dual.converged);
          const double primal = primal_objective(blobs.x, problem, svm, squared);
          EXPECT_NEAR(svm.dual.objective, primal, 1e-3 * primal + 1e-5 * c * rows);
        }
      }
    }
  }
}

TEST(LinearSvm, ItsCoefficientsMeetTheKktConditions) {
  for (const size_t width : {5, 120}) {
    Blobs blobs(301, width, 2, 1 / std::sqrt(width));
    const auto bytes = std::make_shared<const QuantizedMatrix>(blobs.x);
    const Matrix<float> k = symmetric_product(bytes->restored(0, 301));
    const SmoProblem problem = binary_problem(blobs.labels, 0.5);
    for (const size_t budget :
         {0, 800'000}) {  // The second has no room for the wider's Newton steps.
      const MemoryBudget limit(budget);
      for (const bool squared : {false, true})
        expect_kkt(k, problem, solve_linear_svm(Vectors(bytes), problem, {squared, 1e-4}).dual,
                   squared);
    }
  }
}

TEST(Svm, ALinearOneOnManyRowsNeedsNoGramMatrixAndAgreesWithSmo) {
  const Blobs blobs(240, 4, 3, 1);
  const Matrix<float> k = gram_matrix(linear_kernel(), blobs.x);
  for (const Multiclass scheme : {Multiclass::one_versus_one, Multiclass::one_versus_all}) {
    const Gram gram(linear_kernel(), blobs.x);
    SvmOptions options{.multiclass = scheme, .smo = {.tolerance = 1e-5}};
    const Svm earlier = train_svm(gram, blobs.labels, options);
    options.c = 3;
    const Svm svm = train_svm(gram, blobs.labels, options, {}, &earlier);
    EXPECT_FALSE(gram.stored());
    const Matrix<float> by_smo = train_svm(Gram(k), blobs.labels, options).machines.evaluate(k);
    EXPECT_TRUE(close(svm.machines.evaluate(k), by_smo, 5e-3));
    EXPECT_TRUE(close(svm.primal.value_or(Expansion{}).evaluate(blobs.x), by_smo, 5e-3));
  }
}

TEST(Svm, WithoutRoomForTheGramMatrixComputesEachBlockOnce) {
  const Blobs blobs(600, 3, 6, 1);
  const Matrix<float> k = gram_matrix(gaussian_kernel(2), blobs.x);
  const Matrix<float> expected = train_svm(Gram(k), blobs.labels).machines.evaluate(k);
  std::atomic<size_t> computed = 0;
  const MemoryBudget budget(4'000'000);
  const Gram gram(600, [&](const Indices& rows, const Indices& cols) {
    computed += rows.size() * cols.size();
    return pick_block(k, rows, cols);
  });
  ASSERT_FALSE(gram.fits());
  EXPECT_EQ(train_svm(gram, blobs.labels).machines.evaluate(k), expected);
  // Six blocks on the diagonal, fifteen above it, and the sample that judges the kernel.
  EXPECT_EQ(computed, (6 + 15) * 100 * 100 + 256 * 256);
}

}  // namespace
}  // namespace mercer
