// Divide and conquer. Tearing T at one off-diagonal element leaves two halves and a rank-one term.
// In the basis of the halves' eigenvectors T = D + z z^T, whose eigenvalues are the roots of the
// secular equation 1 + sum z_i^2 / (d_i - x) = 0.
#include "tridiagonal.h"

#include <array>
#include <limits>

#include "mercer/linalg/product.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();
constexpr size_t largest_leaf = 32;

template <class T>
void rotate(std::span<T> x, std::span<T> y, double cosine, double sine) {
  const auto c = static_cast<T>(cosine), s = static_cast<T>(sine);
  for (size_t i = 0; i < x.size(); ++i) {
    const T first = x[i];
    x[i] = c * first + s * y[i];
    y[i] = c * y[i] - s * first;
  }
}

/// Implicit QR steps with Wilkinson's shift, for the small problems at the leaves.
template <class T>
void solve_leaf(std::span<double> d, std::span<double> e, View<T> vectors) {
  auto q = Matrix<double>::identity(d.size());
  const auto negligible = [&](size_t i) {
    return std::abs(e[i]) <= epsilon * (std::abs(d[i]) + std::abs(d[i + 1]) + epsilon) / 2;
  };
  for (size_t last = d.size() - 1; last > 0;) {
    if (negligible(last - 1)) {
      --last;
      continue;
    }
    size_t first = last - 1;
    while (first > 0 && !negligible(first - 1)) --first;
    const double half = (d[last - 1] - d[last]) / 2, b = e[last - 1];
    double x = d[first] - d[last] + b * b / (half + std::copysign(std::hypot(half, b), half));
    double bulge = e[first];
    for (size_t k = first; k < last; ++k) {
      const double r = std::sqrt(x * x + bulge * bulge);
      const double c = r > 0 ? x / r : 1, s = r > 0 ? bulge / r : 0;
      if (k > first) e[k - 1] = r;
      const double t = (d[k + 1] - d[k]) * s + 2 * c * e[k];
      d[k] += s * t;
      d[k + 1] -= s * t;
      x = e[k] = c * t - e[k];
      if (k + 1 < last) {
        bulge = s * e[k + 1];
        e[k + 1] *= c;
      }
      rotate(q.row(k), q.row(k + 1), c, s);
    }
  }
  for (size_t i = 0; i < d.size(); ++i)
    std::copy_n(q.row(i).data(), d.size(), vectors.row(i).data());
}

/// Root j of the secular equation, for increasing poles and weights z^2. It is measured from the
/// nearer pole, so that the gaps (pole - root) keep their relative accuracy.
double secular_root(const std::vector<double>& poles, const std::vector<double>& weights, size_t j,
                    std::span<double> gaps) {
  const size_t n = poles.size();
  const auto sums = simd::routines().secular_sums;
  const auto measure_from = [&](size_t origin) {
    for (size_t i = 0; i < n; ++i) gaps[i] = poles[i] - poles[origin];
    return poles[origin];
  };
  const bool last = j + 1 == n;
  double origin = measure_from(j), low = 0;
  double high = last ? simd::sum(weights) : gaps[j + 1] / 2, x = high;
  if (!last && 1 + sums(weights.data(), gaps.data(), x, n).value < 0) {
    origin = measure_from(j + 1);
    x = low = -high;
    high = 0;
  }
  for (int iteration = 0; iteration < 200; ++iteration) {
    const simd::SecularSums left = sums(weights.data(), gaps.data(), x, j + 1);
    const simd::SecularSums right = sums(weights.data() + j + 1, gaps.data() + j + 1, x, n - j - 1);
    const double f = 1 + left.value + right.value;
    if (std::abs(f) <= 2 * epsilon * (1 - left.value + right.value)) break;
    (f < 0 ? low : high) = x;
    // Each side is modelled as a constant plus its nearest pole, which leaves a quadratic.
    const double p = gaps[j] - x;
    double step = f * p / (f - p * left.slope);
    if (!last) {
      const double q = gaps[j + 1] - x;
      const double a = f - p * left.slope - q * right.slope;
      const double b = (p + q) * f - p * q * (left.slope + right.slope), c = p * q * f;
      const double root = std::sqrt(std::abs(b * b - 4 * a * c));
      step = b > 0 ? 2 * c / (b + root) : (b - root) / (2 * a);
    }
    if (std::abs(step) <= epsilon * std::abs(x)) break;
    const double next = x + step > low && x + step < high ? x + step : (low + high) / 2;
    if (next == low || next == high) break;
    x = next;
  }
  simd::scale(gaps, 1, -x);
  return origin + x;
}

/// Replaces the poles by the eigenvalues of D + z z^T and returns its eigenvectors, with their
/// elements in the given order.
template <class T>
Matrix<T> rank_one_eigen(std::vector<double>& poles, std::vector<double> z, const Indices& order) {
  const size_t n = poles.size();
  std::vector<double> weights(n), roots(n);
  for (size_t i = 0; i < n; ++i) weights[i] = z[i] * z[i];
  auto gaps = Matrix<double>::uninitialized(n, n);
  for_each_row(n, 8 * n,
               [&](size_t j) { roots[j] = secular_root(poles, weights, j, gaps.row(j)); });

  // Gu and Eisenstat: the z for which these roots are exact gives orthogonal vectors.
  parallel_ranges(n, 128, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) weights[i] = gaps(i, i);
    for (size_t j = 0; j < n; ++j) {
      const auto include = [&, pole = poles[j]](size_t from, size_t to) {
        for (size_t i = from; i < to; ++i) weights[i] *= gaps(j, i) / (poles[i] - pole);
      };
      include(begin, std::min(end, j));
      include(std::max(begin, j + 1), end);
    }
    for (size_t i = begin; i < end; ++i)
      z[i] = std::copysign(std::sqrt(std::abs(weights[i])), z[i]);
  });

  auto vectors = Matrix<T>::uninitialized(n, n);
  for_each_row(n, n, [&](size_t j) {
    const std::span<double> v = gaps.row(j);
    for (size_t i = 0; i < n; ++i) v[i] = z[i] / v[i];
    simd::normalize(v);
    for (size_t i = 0; i < n; ++i) vectors(j, i) = static_cast<T>(v[order[i]]);
  });
  poles = roots;
  return vectors;
}

Indices increasing_order(std::span<const double> values) {
  Indices order = all_indices(values.size());
  std::stable_sort(order.begin(), order.end(),
                   [&](size_t a, size_t b) { return values[a] < values[b]; });
  return order;
}

/// Where an eigenvector of the torn matrix is non-zero.
enum class Support { first_half, both, second_half };

/// Returns the pairs that the rank-one term really changes, by increasing eigenvalue. The others
/// have a negligible z, at once or after a rotation with a nearly equal neighbour.
template <class T>
Indices deflate(std::span<double> d, std::vector<double>& z, View<T> vectors,
                std::vector<Support>& supports) {
  const double tolerance = 2 * std::numeric_limits<T>::epsilon(), length = simd::norm(z);
  Indices kept;
  for (const size_t i : increasing_order(d)) {
    if (std::abs(z[i]) * length <= tolerance) continue;
    if (!kept.empty()) {
      const size_t p = kept.back();
      const double r = std::hypot(z[p], z[i]), c = z[i] / r, s = z[p] / r, gap = d[i] - d[p];
      if (std::abs(gap * c * s) <= tolerance) {
        rotate(vectors.row(i), vectors.row(p), c, s);
        d[p] += s * s * gap;
        d[i] -= s * s * gap;
        z[i] = r;
        if (supports[p] != supports[i]) supports[i] = Support::both;
        kept.pop_back();
      }
    }
    kept.push_back(i);
  }
  return kept;
}

/// Joins two solved halves, torn at an element `coupling` between rows cut - 1 and cut.
template <class T>
void merge(std::span<double> d, double coupling, size_t cut, View<T> vectors) {
  const size_t n = d.size();
  const double root = std::sqrt(std::abs(coupling));
  std::vector<double> z(n);
  std::vector<Support> supports(n);
  for (size_t i = 0; i < n; ++i) {
    z[i] = i < cut ? root * vectors(i, cut - 1) : std::copysign(root, coupling) * vectors(i, cut);
    supports[i] = i < cut ? Support::first_half : Support::second_half;
  }
  const Indices kept = deflate(d, z, vectors, supports);
  const size_t k = kept.size();

  // Grouping the vectors by support lets the products skip the blocks of zeros.
  supports = pick(supports, kept);
  Indices order = all_indices(k);
  std::stable_sort(order.begin(), order.end(),
                   [&](size_t a, size_t b) { return supports[a] < supports[b]; });
  const size_t skipped = std::count(supports.begin(), supports.end(), Support::first_half);
  const size_t used = k - std::count(supports.begin(), supports.end(), Support::second_half);

  std::vector<double> values(k);
  for (size_t j = 0; j < k; ++j) values[j] = d[kept[j]];
  const Matrix<T> mixing = rank_one_eigen<T>(values, pick(z, kept), order);
  const Matrix<T> before = pick_rows<T>(vectors, pick(kept, order));
  auto after = Matrix<T>::uninitialized(k, n);
  multiply(mixing.block(0, 0, k, used), before.block(0, 0, used, cut), after.block(0, 0, k, cut));
  multiply(mixing.block(0, skipped, k, k - skipped),
           before.block(skipped, cut, k - skipped, n - cut), after.block(0, cut, k, n - cut));
  for_each_row(k, n, [&](size_t j) {
    d[kept[j]] = values[j];
    std::copy_n(after.row(j).data(), n, vectors.row(kept[j]).data());
  });
}

}  // namespace

template <class T>
Eigenpairs<T> tridiagonal_eigen(std::vector<double> diagonal, std::vector<double> beside) {
  const size_t n = diagonal.size();
  beside.resize(n);
  size_t leaves = 1;
  while (n > leaves * largest_leaf) leaves *= 2;
  const auto start = [&](size_t leaf) { return leaf * n / leaves; };
  for (size_t leaf = 1; leaf < leaves; ++leaf) {
    const size_t cut = start(leaf);
    for (const size_t i : {cut - 1, cut}) diagonal[i] -= std::abs(beside[cut - 1]);
  }

  Matrix<T> vectors(n, n);
  for (size_t width = 1; width <= leaves; width *= 2) {
    parallel_for(leaves / width, [&](size_t part) {
      const size_t begin = start(part * width), size = start((part + 1) * width) - begin;
      const std::span<double> d = std::span(diagonal).subspan(begin, size);
      const View<T> block = vectors.block(begin, begin, size, size);
      if (width == 1) return solve_leaf(d, std::span(beside).subspan(begin, size - 1), block);
      const size_t cut = start(part * width + width / 2);
      merge(d, beside[cut - 1], cut - begin, block);
    });
  }
  Indices order = increasing_order(diagonal);
  std::reverse(order.begin(), order.end());
  const std::vector<double> values = pick(diagonal, order);
  return {{values.begin(), values.end()}, pick_rows(vectors, order)};
}

template Eigenpairs<float> tridiagonal_eigen(std::vector<double>, std::vector<double>);
template Eigenpairs<double> tridiagonal_eigen(std::vector<double>, std::vector<double>);

}  // namespace mercer
