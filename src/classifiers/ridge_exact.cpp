#include "mercer/classifiers/ridge.h"
#include "mercer/linalg/cholesky.h"
#include "mercer/linalg/product.h"
#include "mercer/linalg/rows.h"
#include "ridge_solvers.h"

namespace mercer {
namespace {

/// A run's left-out errors solve C_run errors = A_run, where C has the elements c(i, j).
Matrix<float> solve_runs(Matrix<float> a, size_t copies, size_t work_per_element,
                         const std::function<float(size_t, size_t)>& c) {
  for_each_row(a.rows() / copies, work_per_element * copies, [&](size_t run) {
    const size_t first = run * copies;
    Matrix<float> block(copies, copies);
    for (size_t i = 0; i < copies; ++i) {
      for (size_t j = i; j < copies; ++j) block(i, j) = c(first + i, first + j);
    }
    factor_with_ridge(block, 0);
    solve_cholesky<float>(block, a.row_range(first, first + copies));
  });
  return a;
}

}  // namespace

Matrix<float> with_ones(const Matrix<float>& targets) {
  Matrix<float> both(targets.rows(), targets.cols() + 1, 1);
  copy<float>(targets, both.block(0, 0, targets.rows(), targets.cols()));
  return both;
}

std::pair<Matrix<float>, std::vector<float>> with_intercept(const Matrix<float>& solved) {
  const size_t n = solved.rows(), classes = solved.cols() - 1;
  std::vector<float> bias = column_means(solved);
  simd::scale(bias, 1 / bias.back());
  bias.pop_back();
  Matrix<float> coefficients(solved.block(0, 0, n, classes));
  for (size_t i = 0; i < n; ++i) simd::add_scaled(coefficients.row(i), -solved(i, classes), bias);
  return {std::move(coefficients), std::move(bias)};
}

DualRidge::DualRidge(const Matrix<float>& gram, const Matrix<float>& targets, double lambda) {
  require_square_fits(gram.rows(), 2, "kernel ridge", 1);
  factor_ = to_matrix<float>(gram);
  factor_with_ridge(factor_, lambda);
  Matrix<float> solved = with_ones(targets);
  solve_cholesky<float>(factor_, solved);
  for (size_t i = 0; i < solved.rows(); ++i) solved_ones_.push_back(solved.row(i).back());
  std::tie(coefficients_, bias_) = with_intercept(solved);
}

// C = (K + lambda I)^-1 - v v^T / (v . 1)
Matrix<float> DualRidge::left_out_errors(size_t copies) const {
  const Matrix<float> columns = to_matrix(transposed(inverse_transposed_upper<float>(factor_)));
  const float total = simd::sum(solved_ones_);
  return solve_runs(coefficients_, copies, columns.cols(), [&](size_t i, size_t j) {
    const size_t first = i / copies * copies;
    return simd::dot(columns.row(i).subspan(first), columns.row(j).subspan(first)) -
           solved_ones_[i] * solved_ones_[j] / total;
  });
}

PrimalRidge::PrimalRidge(const Matrix<float>& x, const Matrix<float>& targets)
    : x_(x),
      targets_(targets),
      mean_(column_means(x)),
      mean_target_(column_means(targets)),
      scatter_(scatter(x, mean_)),
      moments_(to_matrix(
          transposed(product(to_matrix(transposed(centred(targets, mean_target_))), x)))) {}

Expansion PrimalRidge::solve(double lambda) {
  factor_ = scatter_;
  factor_with_ridge(factor_, lambda);
  weights_ = moments_;
  solve_cholesky<float>(factor_, weights_);
  std::vector<float> bias = mean_target_;
  multiply(View(mean_.data(), 1, mean_.size()), weights_, {bias.data(), 1, bias.size()},
           subtract_from);
  return {.coefficients = weights_, .bias = std::move(bias), .primal = true};
}

// The residuals are lambda A, so lambda cancels.
Matrix<float> PrimalRidge::left_out_errors(const Indices& rows, size_t copies) const {
  Matrix<float> z = centred(pick_rows(x_, rows), mean_),
                residuals = centred(pick_rows(targets_, rows), mean_target_);
  multiply(z, weights_, residuals, subtract_from);
  Matrix<float> columns = to_matrix(transposed(z));
  solve_transposed_upper<float>(factor_, columns);
  copy<float>(transposed(columns), z);
  constexpr float diagonal = 1.0001F;  // Rounding must not push an outlier's leverage past it.
  return solve_runs(std::move(residuals), copies, z.cols(), [&](size_t i, size_t j) {
    return (i == j ? diagonal : 0) - 1.0F / x_.rows() - simd::dot(z.row(i), z.row(j));
  });
}

}  // namespace mercer
