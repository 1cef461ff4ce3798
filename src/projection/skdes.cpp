#include "mercer/projection/skdes.h"

#include "mercer/kernels/kernel.h"
#include "mercer/linalg/cholesky.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

constexpr float sharpness = 10;

/// Each cell of each image as a row of its own.
ConstView<float> cell_rows(const Matrix<float>& cells, size_t dimension) {
  return {cells.data(), cells.flat().size() / dimension, dimension};
}

/// F with F^T F = the positive part of scale (-gradient - penalty I), cut to `rank`.
Matrix<float> positive_factor(Matrix<float> gradient, double penalty, double scale, size_t rank) {
  simd::scale(gradient.flat(), -1);
  auto [values, vectors] = symmetric_eigen<float>(std::move(gradient), [&](const auto& all) {
    const size_t positive =
        std::ranges::count_if(all, [&](float value) { return value > penalty; });
    return std::clamp<size_t>(positive, 1, rank);
  });
  for (size_t j = 0; j < vectors.rows(); ++j) {
    simd::scale(vectors.row(j),
                static_cast<float>(std::sqrt(scale * std::max(0.0, values[j] - penalty))));
  }
  return vectors;
}

/// A factor of F^T F + weight I, cut to the `rank` directions in which the cells vary most.
Matrix<float> with_identity(const Matrix<float>& factor, double weight,
                            const Matrix<float>& cell_scatter, size_t rank) {
  Matrix<float> root = symmetric_product(transposed(factor));
  factor_with_ridge(root, weight, "skdes cannot factor its metric; raise shrink, or set it to 0");
  const Matrix<float> spread = product(product(root, cell_scatter), transposed(root));
  return product(principal_pairs(spread, {rank}).vectors, root);
}

}  // namespace

MarginLoss::MarginLoss(Matrix<float> cells, size_t dimension, Indices classes, size_t neighbours,
                       double pull)
    : cells_(std::move(cells)),
      dimension_(dimension),
      classes_(std::move(classes)),
      pull_(pull),
      targets_(classes_.size()) {
  const Matrix<float> d = pairwise(Pairing::squared_difference, cells_);
  for_each_row(d.rows(), d.cols(), [&](size_t i) {
    Indices& targets = targets_[i];
    for (size_t j = 0; j < d.cols(); ++j) {
      if (j != i && classes_[j] == classes_[i]) targets.push_back(j);
    }
    std::ranges::stable_sort(targets, {}, [&](size_t j) { return d(i, j); });
    targets.resize(std::min(neighbours, targets.size()));
  });
}

Matrix<float> MarginLoss::distances(const Matrix<float>& factor) const {
  Matrix<float> projected = product(cell_rows(cells_, dimension_), transposed(factor));
  projected.reshape(cells_.rows(), projected.flat().size() / cells_.rows());
  return pairwise(Pairing::squared_difference, projected);
}

double MarginLoss::mean_target_distance(const Matrix<float>& factor) const {
  const Matrix<float> d = distances(factor);
  double sum = 0, count = 0;
  for (size_t i = 0; i < d.rows(); ++i) {
    for (const size_t j : targets_[i]) sum += d(i, j);
    count += targets_[i].size();
  }
  return count > 0 ? sum / count : 0;
}

MarginLoss::Value MarginLoss::operator()(const Matrix<float>& factor) const {
  const size_t n = cells_.rows();
  const Matrix<float> d = distances(factor);
  Matrix<float> slopes(n, n);  // of the loss with respect to each d_ij
  std::vector<double> losses(n);
  for_each_row(n, n, [&](size_t i) {
    for (const size_t j : targets_[i]) {
      double loss = pull_ * d(i, j), slope = pull_;
      for (size_t l = 0; l < n; ++l) {
        const float x = sharpness * (1 + d(i, j) - d(i, l));
        if (x < -16 || classes_[l] == classes_[i]) continue;
        const float tail = std::exp(-std::abs(x)), push = (x > 0 ? 1 : tail) / (1 + tail);
        loss += (std::max(x, 0.0F) + std::log1p(tail)) / sharpness;
        slope += push;
        slopes(i, l) -= push;
      }
      losses[i] += loss;
      slopes(i, j) = static_cast<float>(slope);
    }
  });

  // sum_ij w_ij (k_i - k_j)(k_i - k_j)^T = K^T A K, where A is the Laplacian of w + w^T.
  Matrix<float> laplacian = to_matrix(transposed(slopes));
  for_each_row(n, n, [&](size_t i) {
    simd::add_scaled(laplacian.row(i), 1, slopes.row(i));
    simd::scale(laplacian.row(i), -1.0F / n);
    laplacian(i, i) = -simd::sum(laplacian.row(i));
  });
  const Matrix<float> mixed = product(laplacian, cells_);
  Matrix<float> gradient(dimension_, dimension_);
  multiply(transposed(cell_rows(cells_, dimension_)), cell_rows(mixed, dimension_), gradient,
           {.upper_only = true});
  mirror_upper<float>(gradient);
  return {simd::sum(losses) / n, std::move(gradient)};
}

Projection fit_skdes(Matrix<float> cells, size_t dimension, const Labels& labels,
                     const SkdesOptions& options, const Progress& progress) {
  const size_t n = cells.rows();
  labels.require_learnable(n);
  require(dimension > 0 && cells.cols() % dimension == 0 && options.rank > 0,
          "skdes needs whole cells and a positive rank");
  require_square_fits(n, 4, "the distances of skdes");

  // Only differences between images matter, and M never grows where they vanish.
  add_to_rows(cells, -1, column_means(cells));
  const float largest = simd::largest_magnitude(cells.flat());
  if (largest > 0) simd::scale(cells.flat(), 1 / largest);
  const Projection pca = fit_pca(cell_rows(cells, dimension),
                                 {.count = {options.components}, .whiten = options.whiten});
  const size_t reduced = pca.directions().rows();
  cells = pca(cell_rows(cells, dimension));
  const Matrix<float> cell_scatter =
      options.shrink > 0 ? symmetric_product(transposed(cells)) : Matrix<float>();
  cells.reshape(n, cells.flat().size() / n);
  const MarginLoss loss(std::move(cells), reduced, labels.classes, options.neighbours,
                        options.pull);

  Matrix<float> mean_gradient = loss(Matrix<float>(1, reduced)).gradient;
  const double penalty =
      options.penalty * squared_row_norms(positive_factor(mean_gradient, 0, 1, 1))[0];
  Matrix<float> factor = positive_factor(mean_gradient, penalty, 1, options.rank);
  double gamma = loss.mean_target_distance(factor) / options.step;
  require(gamma > 0,
          "skdes finds no direction that tells the classes apart; it needs at least two different "
          "images of a class, and a penalty below 1");

  Matrix<float> best;
  double lowest = HUGE_VAL, previous = HUGE_VAL;
  Meter meter(progress, "skdes", options.iterations);
  for (size_t t = 1; t <= options.iterations; ++t, meter.advance()) {
    factor = positive_factor(mean_gradient, penalty, std::sqrt(t) / gamma, options.rank);
    const auto [value, gradient] = loss(factor);
    const double objective = value + penalty * simd::dot(factor.flat(), factor.flat());
    progress.report({"RDA", "objective", t, objective, text("rank ", factor.rows())});
    if (objective > 1.25 * previous) gamma *= 2;  // The steps overshoot; RDA allows gamma to grow.
    previous = objective;
    if (objective < lowest) {  // Dual averaging is not a descent method.
      lowest = objective;
      best = factor;
    }
    simd::scale(mean_gradient.flat(), t / (t + 1.0F));
    simd::add_scaled(mean_gradient.flat(), 1 / (t + 1.0F), gradient.flat());
  }
  if (options.shrink > 0) {
    const double even = loss.mean_target_distance(best) /
                        loss.mean_target_distance(Matrix<float>::identity(reduced));
    simd::scale(best.flat(), static_cast<float>(std::sqrt(1 - options.shrink)));
    best = with_identity(best, options.shrink * even, cell_scatter, options.rank);
  }
  Matrix<float> directions = product(best, pca.directions());
  simd::scale(directions.flat(), 1 / largest);
  return {std::vector<float>(dimension), std::move(directions)};
}

}  // namespace mercer
