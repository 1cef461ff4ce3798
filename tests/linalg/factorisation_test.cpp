#include "mercer/linalg/cholesky.h"
#include "mercer/linalg/eigen.h"
#include "mercer/linalg/qr.h"
#include "support.h"

namespace mercer {
namespace {

template <class T>
void expect_eigenpairs(const Matrix<T>& a, const Eigenpairs<T>& pairs, double tolerance) {
  Matrix<T> scaled = pairs.vectors;
  for (size_t i = 0; i < scaled.rows(); ++i) simd::scale(scaled.row(i), pairs.values[i]);
  EXPECT_TRUE(
      close(product(pairs.vectors, a), scaled,
            tolerance * std::max(std::abs(pairs.values[0]), std::abs(pairs.values.back()))));
  EXPECT_TRUE(
      close(symmetric_product(pairs.vectors), Matrix<T>::identity(scaled.rows()), tolerance));
  EXPECT_TRUE(std::ranges::is_sorted(pairs.values, std::greater()));
}

/// Copies of Wilkinson's matrix W21+, joined by `glue`.
Matrix<double> wilkinson(size_t copies, double glue) {
  return tabulate(21 * copies, 21 * copies, [&](size_t i, size_t j) {
    if (i == j) return std::abs(i % 21 - 10.0);
    return i + 1 == j || j + 1 == i ? (i / 21 == j / 21 ? 1 : glue) : 0;
  });
}

TEST(Eigen, IsAccurateOnHardMatrices) {
  at_every_level([] {
    for (const Matrix<double>& a :
         {wilkinson(1, 0), wilkinson(7, 1e-8), wilkinson(7, 1e-14),
          symmetric_product(random_matrix<double>(131, 9, 1)),
          symmetric_product(random_matrix<double>(150, 150, 2)), Matrix<double>::identity(40),
          Matrix<double>(33, 33), Matrix<double>{{-2}}}) {
      expect_eigenpairs(a, symmetric_eigen(a), 2e-14);
    }
  });
}

TEST(Eigen, SolvesACaseByHand) {
  const auto [values, vectors] = symmetric_eigen(Matrix<double>{{5, 2}, {2, 2}});
  EXPECT_NEAR(values[0], 6, 1e-14);
  EXPECT_NEAR(values[1], 1, 1e-14);
  const double s = 1 / std::sqrt(5.0);
  EXPECT_TRUE(close(vectors, Matrix<double>{{2 * s, s}, {-s, 2 * s}}, 1e-14));
}

TEST(Eigen, LeadingPairsAreThoseOfTheFullSolver) {
  for (const size_t rank : {5, 60}) {
    const Matrix<float> x = random_matrix(800, rank, 1), a = symmetric_product(x);
    const Eigenpairs<float> pairs = leading_eigen(a, 10);
    ASSERT_EQ(pairs.values.size(), 10U);
    expect_eigenpairs(a, pairs, 1e-4);
    const std::vector<float> all = symmetric_eigen(symmetric_product(transposed(x))).values;
    for (size_t i = 0; i < 10; ++i)
      EXPECT_NEAR(pairs.values[i], i < rank ? all[i] : 0, 1e-4 * all[0]);
  }
}

TEST(Cholesky, SolvesAndInverts) {
  at_every_level([] {
    const Matrix<double> a = symmetric_product(random_matrix<double>(93, 150, 1)),
                         b = random_matrix<double>(93, 5, 2);
    Matrix<double> u = a, x = b;
    ASSERT_TRUE(cholesky<double>(u));
    solve_cholesky<double>(u, x);
    EXPECT_TRUE(close(product(a, x), b, 1e-11));
    EXPECT_TRUE(
        close(product(symmetric_product(transposed(inverse_transposed_upper<double>(u))), a),
              Matrix<double>::identity(93), 1e-11));
  });
  Matrix<double> indefinite{{1, 2}, {2, 1}};
  EXPECT_FALSE(cholesky<double>(indefinite));
}

TEST(Qr, ReproducesDependentVectorsInAnOrthonormalBasis) {
  const Matrix<double> vectors =
      product(random_matrix<double>(70, 41, 1), random_matrix<double>(41, 131, 2));
  const auto [basis, r] = qr(vectors);
  EXPECT_TRUE(close(symmetric_product(basis), Matrix<double>::identity(70), 1e-13));
  EXPECT_TRUE(close(product(transposed(r), basis), vectors, 1e-12));
  EXPECT_EQ(r(69, 68), 0);
}

}  // namespace
}  // namespace mercer
