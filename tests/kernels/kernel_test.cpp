#include "mercer/kernels/gram_products.h"
#include "mercer/kernels/machine.h"
#include "support.h"

namespace mercer {
namespace {

struct Formula {
  Kernel kernel;
  double (*term)(double, double);
  double (*shape)(double) = [](double sum) { return sum; };
};

TEST(Kernels, MatchTheirFormulas) {
  const auto times = [](double a, double b) { return a * b; };
  const auto over_nine = [](double sum) { return std::exp(-sum / 9); };
  const std::vector<Formula> formulas{
      {linear_kernel(), times},
      {polynomial_kernel(3, 0.1, 1), times, [](double sum) { return std::pow(0.1 * sum + 1, 3); }},
      {sigmoid_kernel(0.1, -1), times, [](double sum) { return std::tanh(0.1 * sum - 1); }},
      {gaussian_kernel(3), [](double a, double b) { return (a - b) * (a - b) / 2; }, over_nine},
      {angular_kernel(3),
       [](double a, double b) {
         return (std::pow(std::sin(a) - std::sin(b), 2) + std::pow(std::cos(a) - std::cos(b), 2)) /
                2;
       },
       over_nine},
      {laplacian_kernel(3), [](double a, double b) { return std::abs(a - b); }, over_nine},
      {sublinear_kernel(3), [](double a, double b) { return std::sqrt(std::abs(a - b)); },
       over_nine},
      {intersection_kernel(2), [](double a, double b) { return std::min(a * a, b * b); }},
      {hellinger_kernel(), [](double a, double b) { return std::sqrt(a * b); }},
      {chi_squared_kernel(),
       [](double a, double b) { return a + b > 0 ? 2 * a * b / (a + b) : 0; }},
      {exponential_chi_squared_kernel(3),
       [](double a, double b) { return a + b > 0 ? (a - b) * (a - b) / (a + b) : 0; }, over_nine}};
  Matrix<float> x = random_matrix(13, 37, 1, -0.2, 1), y = random_matrix(71, 37, 2, -0.2, 1);
  simd::clamp(x.flat(), 0);
  simd::clamp(y.flat(), 0);
  for (const Formula& formula : formulas) {
    const auto plainly = [&](const Matrix<float>& a) {
      return tabulate(a.rows(), y.rows(), [&](size_t i, size_t j) {
        return formula.shape(
            sum_over(37, [&](size_t p) { return formula.term(a(i, p), y(j, p)); }));
      });
    };
    at_every_level([&] {
      EXPECT_TRUE(close(gram_matrix(formula.kernel, x, y), plainly(x), 3e-5))
          << formula.kernel.name;
      EXPECT_TRUE(close(gram_matrix(formula.kernel, y), plainly(y), 3e-5)) << formula.kernel.name;
    });
  }
}

TEST(Kernels, CosineByHandWithAZeroRow) {
  EXPECT_TRUE(close(gram_matrix(cosine_kernel(), Matrix<float>{{3, 4}, {2, 0}, {0, 0}}),
                    Matrix<double>{{1, 0.6, 0}, {0.6, 1, 0}, {0, 0, 0}}, 1e-6));
}

TEST(Kernels, GaussianSurvivesALargeOffset) {
  EXPECT_NEAR(gram_matrix(gaussian_kernel(1), Matrix<float>{{1e6, 1e6}, {1e6 + 1, 1e6}})(0, 1),
              std::exp(-0.5), 1e-6);
}

TEST(Kernels, RefuseNegativeInputAndOverflow) {
  EXPECT_REFUSAL(gram_matrix(hellinger_kernel(), Matrix<float>{{1, 2}, {3, -1}}),
                 "non-negative input");
  EXPECT_REFUSAL(gram_matrix(polynomial_kernel(7, 1, 0), Matrix<float>{{1e9}, {2e9}}),
                 "needs scaling");
}

TEST(Gram, PartsAgreeWithTheWholeWhetherFromRowsOrFromACallback) {
  const Matrix<float> x = random_matrix(20, 5, 1), v = random_matrix(2, 20, 2),
                      k = gram_matrix(laplacian_kernel(2), x);
  const Indices some{3, 17, 4};
  const auto blocks = [&](const Indices& rows, const Indices& cols) {
    return pick_block(k, rows, cols);
  };
  for (const Gram& gram : {Gram(laplacian_kernel(2), x), Gram(20, blocks), Gram(k)}) {
    EXPECT_TRUE(close(gram.rows(some), pick_rows(k, some), 1e-6));
    EXPECT_TRUE(close(gram.block(some, {0, 9}), pick_block(k, some, {0, 9}), 1e-6));
    EXPECT_TRUE(close(gram.subset(some).values(), pick_block(k, some, some), 1e-6));
    EXPECT_TRUE(close(GramProducts(gram)(v), product(v, k), 1e-5));
    EXPECT_TRUE(close(gram.values(), k, 1e-6));
  }
  EXPECT_REFUSAL(
      Gram(20, [](const Indices&, const Indices&) { return Matrix<float>(1, 1); }).values(),
      "20 x 20");
}

TEST(KernelMachine, IsItsExpansionHoweverTheRowsAreHeld) {
  const auto bytes = std::make_shared<const QuantizedMatrix>(random_matrix(12, 30, 1, 0, 1));
  const Matrix<float> x = bytes->restored(0, 12);
  const Indices asked{11, 2, 5};
  for (const Vectors& rows : {Vectors(bytes), Vectors(share(x)), Vectors(Vectors(bytes).items())}) {
    for (const Kernel& kernel :
         {linear_kernel(), hellinger_kernel(), gaussian_kernel(2), chi_squared_kernel()}) {
      for (const Indices& support : {Indices{1, 4, 9}, index_range(1, 12)}) {
        const Expansion f{support, random_matrix(support.size(), 2, 3), {1, -1}};
        EXPECT_TRUE(close(KernelMachine(kernel, rows, f)(rows.picked(asked)),
                          f.evaluate(gram_matrix(kernel, pick_rows(x, asked), x)), 1e-4))
            << kernel.name;
      }
    }
  }
}

TEST(GramProducts, AreThoseOfTheMatrixWhetherTilesAreKeptRoundedOrComputedAgain) {
  const Matrix<float> x = random_matrix(700, 5, 1), v = random_matrix(3, 700, 2);
  const Matrix<float> exact = product(v, gram_matrix(gaussian_kernel(1), x));
  const Gram gram(gaussian_kernel(1), x);
  for (const size_t budget : {8'000'000, 1'800'000, 600'000}) {
    const MemoryBudget limit(budget);
    EXPECT_TRUE(close(GramProducts(gram)(v), exact, 5e-5));
    const Matrix<float> rounded = GramProducts(gram, 0.01)(v);
    EXPECT_TRUE(close(rounded, exact, 1e-3));
    EXPECT_EQ(static_cast<bool>(close(rounded, exact, 5e-5)), budget == 8'000'000);
  }
  EXPECT_FALSE(gram.stored());
}

}  // namespace
}  // namespace mercer
