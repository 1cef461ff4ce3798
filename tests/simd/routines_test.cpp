#include <numbers>

#include "mercer/core/hash.h"
#include "support.h"

namespace mercer {
namespace {

using Floats = std::vector<float>;

/// Exact sizes, so that the address sanitizer sees any overrun.
Floats values(size_t n, uint64_t seed, double low = -3, double high = 3) {
  const Matrix<float> x = random_matrix(1, n, seed, low, high);
  return {x.flat().begin(), x.flat().end()};
}

void at_odd_sizes(const std::function<void(const simd::Routines&, size_t)>& check) {
  at_every_level([&] {
    for (const size_t n : {1, 3, 8, 17, 67, 211}) check(simd::routines(), n);
  });
}

void expect_each(const Floats& actual, const std::function<double(size_t)>& formula,
                 double tolerance = 2e-6) {
  for (size_t i = 0; i < actual.size(); ++i)
    ASSERT_NEAR(actual[i], formula(i), tolerance * (1 + std::abs(formula(i))))
        << i << " of " << actual.size();
}

TEST(Routines, FunctionsMatchTheStandardLibrary) {
  at_odd_sizes([](const simd::Routines& r, size_t n) {
    const Floats x = values(n, 1);
    const auto changed = [&](const std::function<void(float*)>& change) {
      Floats y = x;
      change(y.data());
      return y;
    };
    expect_each(changed([&](float* y) { r.exp(y, 8, y, -1, n); }),
                [&](size_t i) { return std::exp(8.0 * x[i] - 1); });
    expect_each(changed([&](float* y) { r.tanh(y, n); }),
                [&](size_t i) { return std::tanh(x[i]); });
    expect_each(changed([&](float* y) { r.cos(y, n); }), [&](size_t i) { return std::cos(x[i]); });
    expect_each(changed([&](float* y) { r.clamp(y, -1, 2, n); }),
                [&](size_t i) { return std::clamp(x[i], -1.0F, 2.0F); });
    expect_each(changed([&](float* y) { r.multiply(y, y, y, n); }),
                [&](size_t i) { return x[i] * x[i]; });
    expect_each(changed([&](float* y) { r.floats.affine(y, 2, y, 5, n); }),
                [&](size_t i) { return 2 * x[i] + 5; });
    expect_each(changed([&](float* y) { r.floats.add_scaled(y, 2, x.data(), n); }),
                [&](size_t i) { return 3 * x[i]; });
    for (const float power : {0.3F, 0.5F, -0.5F}) {
      expect_each(changed([&](float* y) { r.signed_power(y, power, n); }),
                  [&](size_t i) { return std::copysign(std::pow(std::abs(x[i]), power), x[i]); });
    }
  });
}

TEST(Routines, ReductionsMatchPlainLoops) {
  at_odd_sizes([](const simd::Routines& r, size_t n) {
    const Floats x = values(n, 1), y = values(n, 2), zeros(n);
    EXPECT_NEAR(simd::sum(x), sum_over(n, [&](size_t i) { return x[i]; }), 1e-4);
    EXPECT_NEAR(simd::dot(x, y), sum_over(n, [&](size_t i) { return x[i] * y[i]; }), 1e-4);
    EXPECT_EQ(simd::largest_magnitude(x), std::max(std::ranges::max(x), -std::ranges::min(x)));
    simd::Choice winner{};
    r.largest(&winner, x.data(), 1, n, zeros.data());
    EXPECT_EQ(x[winner.index], std::ranges::max(x));
    r.largest(&winner, zeros.data(), 1, n, zeros.data());
    EXPECT_EQ(winner.index, 0U);

    std::vector<uint32_t> found(n), expected;
    found.resize(r.indices_above(found.data(), x.data(), 0.5F, n));
    for (size_t i = 0; i < n; ++i) {
      if (x[i] > 0.5F) expected.push_back(i);
    }
    EXPECT_EQ(found, expected);

    Floats p = x;
    const double total = sum_over(n, [&](size_t i) { return std::exp(2.0 * (x[i] + y[i])); });
    EXPECT_NEAR(r.softmax_rows(p.data(), 1, n, y.data(), 2), std::log(total), 1e-5);
    expect_each(p, [&](size_t i) { return std::exp(2.0 * (x[i] + y[i])) / total; });
  });
}

TEST(Routines, ASummaryMatchesPlainLoops) {
  at_odd_sizes([](const simd::Routines& r, size_t n) {
    Floats x = values(n, 1, 2, 9);
    const simd::Summary found = r.summary(x.data(), n);
    EXPECT_NEAR(found.sum, sum_over(n, [&](size_t i) { return x[i]; }), 1e-9);
    EXPECT_NEAR(found.squares, sum_over(n, [&](size_t i) { return std::pow(x[i], 2.0); }), 1e-9);
    EXPECT_EQ(found.low, std::ranges::min(x));
    EXPECT_EQ(found.high, std::ranges::max(x));
    for (float& value : x) value = -std::floor(std::pow(value, 9.0F));
    EXPECT_TRUE(r.summary(x.data(), n).whole);
    x.back() = 8'000'000.5F;
    EXPECT_FALSE(r.summary(x.data(), n).whole);
  });
}

/// Bytes up to `reach` from 64, and below 128. The first two rows have only the extremes.
Matrix<uint32_t> random_words(size_t rows, size_t cols, size_t reach, Random& random) {
  Matrix<uint32_t> words(rows, cols);
  for (size_t k = 0; k < 4 * words.flat().size(); ++k) {
    const size_t row = k / 4 / cols,
                 above = row < 2 ? 2 * reach * row : random.below(2 * reach + 1);
    words.flat()[k / 4] |= std::min<size_t>(127, 64 - reach + above) << 8 * (k % 4);
  }
  return words;
}

TEST(Routines, ByteProductsAreExactForSmallAndLargeValues) {
  Random random(1);
  for (const auto& [rows, cols, depth, reach] :
       std::vector<std::array<size_t, 4>>{{7, 21, 1, 64},
                                          {100, 267, 6, 64},
                                          {7, 21, 203, 64},
                                          {7, 9, 203, 15},
                                          {7, 16, 128, 16}}) {
    const Matrix<uint32_t> a = random_words(rows, depth, reach, random),
                           b = random_words(cols, depth, reach, random);
    Matrix<uint32_t> columns(depth, round_up(cols, 16)), expected(rows, cols);
    for (size_t j = 0; j < cols; ++j) {
      for (size_t p = 0; p < depth; ++p) columns(p, j) = b(j, p);
      for (size_t i = 0; i < rows; ++i) {
        const std::string_view x = bytes_of(a.row(i)), y = bytes_of(b.row(j));
        expected(i, j) = 5 + 3 * std::inner_product(x.begin(), x.end(), y.begin(), 0);
      }
    }
    at_every_level([&] {
      const simd::BlockRoutines<uint32_t>& bytes = simd::blocks<uint32_t>();
      Matrix<uint32_t> sums(rows, cols, 5);
      bytes.product({rows, cols, depth, a.data(), depth, columns.data(), columns.cols(),
                     bytes.panel, sums.data(), cols, 3, true});
      EXPECT_EQ(sums, expected);
    });
  }
}

TEST(Routines, PolarMatchesAtan2) {
  at_odd_sizes([](const simd::Routines& r, size_t n) {
    const Floats x = values(n, 1), y = values(n, 2);
    Floats length = x, turns = y;
    r.polar(length.data(), turns.data(), n);
    expect_each(length, [&](size_t i) { return std::hypot(x[i], y[i]); });
    expect_each(turns, [&](size_t i) {
      return std::fmod(std::atan2(y[i], x[i]) / (2 * std::numbers::pi) + 1, 1);
    });
  });
}

TEST(Routines, RowCombinationsMatchPlainLoops) {
  at_odd_sizes([](const simd::Routines& r, size_t n) {
    const Floats rows = values(4 * n, 1), u = values(4, 2);
    Floats y(n);
    r.filter(y.data(), n, rows.data(), n, u.data(), 4);
    expect_each(
        y, [&](size_t i) { return sum_over(4, [&](size_t k) { return u[k] * rows[k * n + i]; }); },
        1e-5);

    Floats unit = values(19 * n, 4), before = unit;
    r.normalize_rows(unit.data(), 19, n, true, 0.5F, nullptr);
    expect_each(unit, [&](size_t i) {
      return before[i] / std::sqrt(0.25 + sum_over(n, [&](size_t j) {
                                     return std::pow(before[i / n * n + j], 2);
                                   }));
    });
  });
}

TEST(Routines, ExpUnderflowsToZeroAndNanIsNotLost) {
  at_every_level([] {
    Floats x{-100, -1e30F, 0};
    simd::exp(x);
    EXPECT_EQ(x, (Floats{0, 0, 1}));
    EXPECT_TRUE(std::isnan(simd::largest_magnitude(Floats{1, NAN, 2})));
  });
}

TEST(Routines, WeightedRowsAreThePlainSums) {
  std::vector<uint32_t> listed;
  for (uint32_t t = 1; t < 80; t += 2) listed.push_back(t);
  const Matrix<float> u = random_matrix(1, 80, 1), v = random_matrix(9, 80, 2);
  const auto weight = [&](size_t s, size_t k) { return u(0, listed[k]) * v(s, listed[k]); };
  at_every_level([&] {
    for (const size_t cols : {1, 24, 247}) {
      const Matrix<float> x = random_matrix(80, cols, 3);
      Matrix<float> y(9, cols, 7), masses(9, 1, 7);
      simd::routines().weighted_rows(y.data(), masses.data(), 9,
                                     {listed.data(), 40, x.data(), 80, cols, u.data(), v.data()});
      const auto sum = [&](size_t s, size_t j) {
        return sum_over(40, [&](size_t k) { return weight(s, k) * x(listed[k], j); });
      };
      const auto mass = [&](size_t s, size_t /*j*/) {
        return sum_over(40, [&](size_t k) { return weight(s, k); });
      };
      EXPECT_TRUE(close(y, tabulate(9, cols, sum), 1e-5));
      EXPECT_TRUE(close(masses, tabulate(9, 1, mass), 1e-5));
    }
  });
}

TEST(Routines, ConvertIntegersAndMixPrecisions) {
  at_odd_sizes([](const simd::Routines& r, size_t n) {
    const Floats x = values(n, 1);
    Floats y(n);
    std::vector<int16_t> shorts(n);
    r.to_shorts(shorts.data(), 10'000, x.data(), n);
    r.from_shorts(y.data(), 1e-4F, shorts.data(), n);
    expect_each(y, [&](size_t i) { return x[i]; }, 5.1e-5);
    y = values(n, 2, 1e-6, 9);
    const Floats positive = y;
    r.log(y.data(), n);
    expect_each(y, [&](size_t i) { return std::log(positive[i]); });
    std::vector<double> wide(n, 1);
    simd::wide_add_scaled(wide, 1e-9, x);
    EXPECT_NEAR(simd::wide_dot(x, wide),
                sum_over(n, [&](size_t i) { return x[i] * (1 + 1e-9 * x[i]); }), 1e-12);
  });
}

TEST(Routines, EveryByteBecomesItsExactFractionAndReturns) {
  at_every_level([] {
    const simd::Routines& r = simd::routines();
    std::vector<uint8_t> bytes(256), back(256);
    for (size_t i = 0; i < 256; ++i) bytes[i] = static_cast<uint8_t>(i);
    Floats x(256);
    r.from_bytes(x.data(), bytes.data(), 256);
    expect_each(x, [](size_t i) { return static_cast<float>(i) / 255; }, 0);
    EXPECT_TRUE(r.to_bytes(back.data(), x.data(), 256));
    EXPECT_EQ(back, bytes);
    x[100] = 0.5F;
    EXPECT_FALSE(r.to_bytes(back.data(), x.data(), 256));
  });
}

TEST(Routines, ExtremaLieOutsideAllTheOthers) {
  at_odd_sizes([](const simd::Routines& r, size_t n) {
    const Matrix<float> rows = random_matrix(7, n, 1);
    std::vector<const float*> others;
    for (size_t k = 1; k < 7; ++k) others.push_back(rows.row(k).data());
    std::vector<uint32_t> found(n), expected;
    for (uint32_t i = 0; i < n; ++i) {
      if (const double below = sum_over(7, [&](size_t k) { return rows(k, i) < rows(0, i); });
          below == 0 || below == 6)
        expected.push_back(i);
    }
    found.resize(r.extrema(found.data(), rows.data(), others.data(), 6, n));
    EXPECT_EQ(found, expected);
  });
}

}  // namespace
}  // namespace mercer
