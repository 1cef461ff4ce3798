// Kernel ridge regression, on numbers or on class indicators (Rifkin and Lippert, "Notes on
// regularized least squares", 2007), with an intercept that is not penalised.
//
//   const Ridge ridge = train_ridge(Gram(kernel, x), labels);
//   const Matrix<float> scores = ridge.scores.evaluate(gram_matrix(kernel, unseen, x));
//
// It solves (K + lambda I) A + 1 b^T = Y with 1^T A = 0. If A = C Y, then row i's error, had it
// been left out of training, is A_i / C_ii: one factorisation gives the whole leave-one-out error.
#pragma once

#include <optional>

#include "mercer/core/progress.h"
#include "mercer/data/labels.h"
#include "mercer/kernels/expansion.h"

namespace mercer {

struct RidgeOptions {
  /// lambda, as a share of the samples' variance in the kernel's space. Without one, it moves by
  /// factors of 3 while the leave-one-out error falls, measured on a sample if the rows are many.
  std::optional<double> penalty{};
  size_t copies = 1;  ///< runs of so many rows come from one image, and are left out together
  /// Divides each class's indicator by its relative size. The scores then estimate p(class | x) /
  /// p(class), whose largest gives the best mean class accuracy.
  bool balanced = false;
  bool prototypes = false;  ///< reads the scores as prototypes.h says
};

struct Ridge {
  Expansion scores;
  double penalty = 0;
};

enum class RidgeSolver { primal, dual, iterative };

/// Conjugate gradients stop at this relative residual: class scores need fewer digits than numbers.
constexpr double class_tolerance = 1e-2, number_tolerance = 1e-4;

/// Primal if the kernel is linear and the features are fewer than the rows; preconditioned
/// conjugate gradients if that is much quicker or neither square matrix fits in memory.
RidgeSolver ridge_solver(const Gram& gram, double penalty, size_t outputs = 10,
                         double tolerance = class_tolerance);

/// On the labels' targets, or else on indicators of their classes.
Ridge train_ridge(const Gram& gram, const Labels& labels, const RidgeOptions& options = {},
                  const Progress& progress = {});

/// The exact solution for a stored Gram matrix.
class DualRidge {
 public:
  /// `lambda` is absolute. Refuses a kernel that is too far from positive definite.
  DualRidge(const Matrix<float>& gram, const Matrix<float>& targets, double lambda);

  [[nodiscard]] Expansion expansion() const { return Expansion::from_dense(coefficients_, bias_); }
  /// Target less prediction for each row, when its run of `copies` rows is left out.
  [[nodiscard]] Matrix<float> left_out_errors(size_t copies = 1) const;

 private:
  Matrix<float> factor_, coefficients_;
  std::vector<float> bias_, solved_ones_;
};

/// The same solution for a linear kernel, from the features' scatter S = X^T X about their mean:
/// (S + lambda I) W = X^T Y. Then lambda C = I - 1 1^T / n - X (S + lambda I)^-1 X^T.
class PrimalRidge {
 public:
  /// It borrows both.
  PrimalRidge(const Matrix<float>& x, const Matrix<float>& targets);

  /// Solves for an absolute `lambda`, in place of any earlier one.
  Expansion solve(double lambda);
  /// After `solve`, as DualRidge's, for the listed rows, which are whole runs.
  [[nodiscard]] Matrix<float> left_out_errors(const Indices& rows, size_t copies = 1) const;

 private:
  const Matrix<float>&x_, &targets_;
  std::vector<float> mean_, mean_target_;
  Matrix<float> scatter_, moments_, factor_, weights_;
};

/// The predictions that have those left-out errors.
Matrix<float> left_out_scores(Matrix<float> targets, const Matrix<float>& errors);

/// The mean of K_ii less the mean of K_ij, from a few hundred rows.
double kernel_variance(const Gram& gram);

}  // namespace mercer
