#include "mercer/linalg/quantized.h"
#include "support.h"

namespace mercer {
namespace {

template <class T>
void check_products(double tolerance) {
  for (const auto& [m, n, k] :
       std::vector<std::array<size_t, 3>>{{1, 1, 1}, {5, 32, 3}, {7, 17, 531}, {101, 259, 45}}) {
    const auto a = random_matrix<T>(m, k, 1), b = random_matrix<T>(k, n, 2);
    const Matrix<double> expected = tabulate(m, n, [&, depth = k](size_t i, size_t j) {
      return sum_over(depth, [&](size_t p) { return double{a(i, p)} * b(p, j); });
    });
    EXPECT_TRUE(close(product(a, b), expected, tolerance));
    EXPECT_TRUE(
        close(product(transposed(to_matrix(transposed(a))), transposed(to_matrix(transposed(b)))),
              expected, tolerance));
    EXPECT_TRUE(close(symmetric_product(a), product(a, transposed(a)), tolerance));
    Matrix<T> c = product(a, b);
    multiply(a, b, c, subtract_from);
    EXPECT_TRUE(close(c, Matrix<T>(m, n), tolerance));
    if constexpr (std::is_same_v<T, float>) {
      EXPECT_TRUE(close(product(a, PackedMatrix(b)), expected, tolerance));
    }
  }
}

TEST(Product, MatchesTheTripleLoop) {
  at_every_level([] {
    check_products<float>(3e-4);
    check_products<double>(1e-12);
  });
}

TEST(Product, SymmetricSkipsNothingAboveTheDiagonal) {
  at_every_level([] {
    const Matrix<float> a = random_matrix(1101, 5, 1);
    EXPECT_TRUE(close(symmetric_product(a), product(a, transposed(a)), 0));
  });
}

TEST(Product, RefusesShapesThatDoNotConform) {
  EXPECT_REFUSAL(product(Matrix<float>(2, 3), Matrix<float>(2, 3)), "cannot multiply");
}

TEST(Quantized, GramIsThatOfTheRestoredRows) {
  at_every_level([] {
    const Matrix<float> x = random_matrix(23, 2101, 1);
    const QuantizedMatrix bytes(x);
    const Matrix<float> restored = bytes.restored(0, 23);
    EXPECT_TRUE(close(restored, x, 0.5 / 63 + 1e-6));
    EXPECT_TRUE(close(bytes.picked({4, 1}).dots(bytes), pick_rows(bytes.dots(bytes), {4, 1}), 0));
    EXPECT_EQ(bytes.squared_norms()[5], bytes.dots(bytes)(5, 5));
    EXPECT_TRUE(close(bytes.dots(bytes), symmetric_product(Matrix<double>(restored.view())), 1e-3));
  });
}

TEST(Quantized, ProductsWithFloatsAreThoseOfTheRestoredRows) {
  at_every_level([] {
    const QuantizedMatrix bytes(random_matrix(53, 1101, 1));
    const Matrix<float> x = bytes.restored(0, 53), weights = random_matrix(3, 53, 2),
                        axes = random_matrix(3, 1101, 3);
    EXPECT_TRUE(close(bytes.combinations(weights), product(weights, x), 1e-4));
    EXPECT_TRUE(close(bytes.projections(axes), product(axes, transposed(x)), 1e-3));
  });
}

}  // namespace
}  // namespace mercer
