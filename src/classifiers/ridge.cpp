#include "mercer/classifiers/ridge.h"

#include "mercer/classifiers/scores.h"
#include "mercer/linalg/cholesky.h"
#include "mercer/linalg/product.h"
#include "mercer/linalg/rows.h"
#include "ridge_solvers.h"

namespace mercer {
namespace {

constexpr size_t most_rows_for_choosing = 6000;

Matrix<float> with_ones(const Matrix<float>& targets) {
  Matrix<float> both(targets.rows(), targets.cols() + 1, 1);
  copy<float>(targets, both.block(0, 0, targets.rows(), targets.cols()));
  return both;
}

/// From (K + lambda I)^-1 [Y 1] = [P v]: b = P^T 1 / (v . 1) and A = P - v b^T.
std::pair<Matrix<float>, std::vector<float>> with_intercept(const Matrix<float>& solved) {
  const size_t n = solved.rows(), classes = solved.cols() - 1;
  std::vector<float> bias = column_means(solved);
  simd::scale(bias, 1 / bias.back());
  bias.pop_back();
  Matrix<float> coefficients(solved.block(0, 0, n, classes));
  for (size_t i = 0; i < n; ++i) simd::add_scaled(coefficients.row(i), -solved(i, classes), bias);
  return {std::move(coefficients), std::move(bias)};
}

Ridge with_chosen_penalty(const Gram& gram, const Matrix<float>& targets, double variance,
                          size_t copies, const Progress& progress) {
  Ridge best;
  double lowest = HUGE_VAL;
  size_t tried = 0;
  const auto improves = [&](double penalty) {
    const DualRidge ridge(gram.values(), targets, penalty * variance);
    const Matrix<float> errors = ridge.left_out_errors(copies);
    const double error = simd::dot(errors.flat(), errors.flat()) / errors.rows();
    progress.report({"ridge", "leave-one-out error", ++tried, error, text("penalty ", penalty)});
    if (error >= 0.999 * lowest) return false;
    lowest = error;
    best = {ridge.expansion(), penalty};
    return true;
  };
  constexpr double first = 0.3;
  improves(first);
  while (best.penalty > 1e-3 && improves(best.penalty / 3)) continue;
  while (best.penalty >= first && best.penalty < 1e4 && improves(best.penalty * 3)) continue;
  require(best.penalty > 0, "ridge has no finite solution; the data needs scaling");
  return best;
}

}  // namespace

DualRidge::DualRidge(const Matrix<float>& gram, const Matrix<float>& targets, double lambda) {
  require_square_fits(gram.rows(), 3, "kernel ridge");
  factor_ = to_matrix<float>(gram);
  factor_with_ridge(factor_, lambda);
  Matrix<float> solved = with_ones(targets);
  solve_cholesky<float>(factor_, solved);
  for (size_t i = 0; i < solved.rows(); ++i) solved_ones_.push_back(solved.row(i).back());
  std::tie(coefficients_, bias_) = with_intercept(solved);
}

// C = (K + lambda I)^-1 - v v^T / (v . 1), and a run's errors solve C_run errors = A_run.
Matrix<float> DualRidge::left_out_errors(size_t copies) const {
  const size_t n = factor_.rows();
  const Matrix<float> columns = to_matrix(transposed(inverse_transposed_upper<float>(factor_)));
  const float total = simd::sum(solved_ones_);
  Matrix<float> errors = coefficients_;
  for_each_row(n / copies, n * copies, [&](size_t run) {
    const size_t first = run * copies;
    Matrix<float> c(copies, copies);
    for (size_t i = 0; i < copies; ++i) {
      for (size_t j = i; j < copies; ++j) {
        c(i, j) = simd::dot(columns.row(first + i).subspan(first),
                            columns.row(first + j).subspan(first)) -
                  solved_ones_[first + i] * solved_ones_[first + j] / total;
      }
    }
    factor_with_ridge(c, 0);
    solve_cholesky<float>(c, errors.row_range(first, first + copies));
  });
  return errors;
}

double kernel_variance(const Gram& gram) {
  const Indices sample = Random(0).sample(gram.size(), 512);
  const Matrix<float> k = gram.block(sample, sample);
  double variance = 0;
  for (size_t i = 0; i < k.rows(); ++i) {
    for (const double value : k.row(i)) variance += k(i, i) - value;
  }
  return variance > 0 ? variance / k.flat().size() : 1;
}

Ridge train_ridge(const Gram& gram, const Labels& labels, const RidgeOptions& options,
                  const Progress& progress) {
  const size_t n = gram.size();
  labels.require_learnable(n);
  gram.require_informative();
  const Matrix<float> targets = one_hot(labels.classes, labels.class_count());
  const double variance = kernel_variance(gram);
  Ridge ridge{.penalty = options.penalty.value_or(0)};
  if (!options.penalty) {
    if (n <= most_rows_for_choosing && gram.fits())
      return with_chosen_penalty(gram, targets, variance, options.copies, progress);
    size_t count = most_rows_for_choosing;
    while (!Gram::fits(count)) count /= 2;
    const Indices sample = with_copies(
        Random(0).sample(n / options.copies, std::max<size_t>(2, count / options.copies)),
        options.copies);
    ridge.penalty = with_chosen_penalty(gram.subset(sample), pick_rows(targets, sample), variance,
                                        options.copies, progress)
                        .penalty;
  }
  const double lambda = ridge.penalty * variance;
  // A step of conjugate gradients only reads a linear kernel's features, and a fair penalty keeps
  // the steps few.
  const bool iterating =
      std::min(n, gram.feature_count()) > largest_linear_factor && ridge.penalty >= 0.01;
  if (const Matrix<float>* x = gram.features();
      !iterating && x != nullptr && x->cols() < n && Gram::fits(x->cols())) {
    ridge.scores = primal_ridge(*x, targets, lambda);
  } else if (!iterating && gram.fits()) {
    ridge.scores = DualRidge(gram.values(), targets, lambda).expansion();
  } else {
    auto [coefficients, bias] =
        with_intercept(solve_iteratively(gram, with_ones(targets), lambda, progress));
    ridge.scores = Expansion::from_dense(coefficients, bias);
  }
  return ridge;
}

}  // namespace mercer
