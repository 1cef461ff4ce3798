#include "mercer/projection/kernel_features.h"
#include "mercer/projection/kernel_pca.h"
#include "support.h"

namespace mercer {
namespace {

TEST(Pca, FindsALineByHand) {
  const Matrix<float> x{{13, 24}, {10, 20}, {7, 16}};
  const Projection pca = fit_pca(x);
  EXPECT_TRUE(close(pca.directions(), Matrix<double>{{0.6, 0.8}}, 1e-6));
  EXPECT_TRUE(close(pca(x), Matrix<double>{{5}, {0}, {-5}}, 1e-5));
}

TEST(Pca, WhitensTallAndWideData) {
  for (const size_t width : {9, 90}) {
    Matrix<float> x = random_matrix(41, width, 1);
    simd::scale(x.flat(), 1, 1000);
    Matrix<float> covariance =
        symmetric_product(transposed(fit_pca(x, {.count = {.components = 5}, .whiten = 1})(x)));
    simd::scale(covariance.flat(), 1.0F / 40);
    EXPECT_TRUE(close(covariance, Matrix<float>::identity(5), 1e-3));
  }
}

TEST(Pca, KeepsTheSmallestCountThatExplainsTheShare) {
  const Matrix<float> variances{{5, 0, 0}, {0, 3, 0}, {0, 0, 2}};
  EXPECT_EQ(principal_pairs(variances, {.variance = 0.79}).values.size(), 2U);
  EXPECT_EQ(principal_pairs(variances, {.variance = 0.81}).values.size(), 3U);
  EXPECT_REFUSAL(fit_pca(Matrix<float>(4, 3, 7)), "do not vary");
}

TEST(KernelPca, WithALinearKernelIsPcaOnUnseenRows) {
  const Matrix<float> x = random_matrix(30, 4, 1, 0, 1), unseen = random_matrix(7, 4, 2, 0, 1);
  const KernelPca kpca = fit_kernel_pca(Gram(linear_kernel(), x), {.components = 20});
  EXPECT_EQ(kpca.variances.size(), 4U);
  EXPECT_TRUE(
      close(symmetric_product(kpca.components.evaluate(gram_matrix(linear_kernel(), unseen, x))),
            symmetric_product(fit_pca(x)(unseen)), 1e-4));
}

TEST(KernelPca, DropsNegativeDirectionsAndProjectsTrainingRowsAsFitted) {
  const Gram gram(sigmoid_kernel(2, -1), random_matrix(40, 3, 1));
  ASSERT_LT(symmetric_eigen(gram.values()).values.back(), -0.1);
  const KernelPca kpca = fit_kernel_pca(gram, {});
  const size_t count = kpca.variances.size();
  EXPECT_GT(kpca.variances.back(), 0);
  EXPECT_TRUE(
      close(symmetric_product(transposed(kpca.components.evaluate(gram.values()))),
            tabulate(count, count,
                     [&](size_t i, size_t j) { return i == j ? 40 * kpca.variances[i] : 0; }),
            5e-3));
}

TEST(KernelFeatures, ApproachTheKernel) {
  const Matrix<float> x = random_matrix(120, 3, 1);
  const Gram gram(gaussian_kernel(1), x);
  EXPECT_TRUE(close(symmetric_product(fit_nystrom(gram, 90, 0).evaluate(gram.values())),
                    gram.values(), 0.02));
  EXPECT_TRUE(close(symmetric_product(FourierFeatures(column_means(x), 8000, 1, 0)(x)),
                    gram.values(), 0.05));
}

}  // namespace
}  // namespace mercer
