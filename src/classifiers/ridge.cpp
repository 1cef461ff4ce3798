#include "mercer/classifiers/ridge.h"

#include "mercer/classifiers/prototypes.h"
#include "mercer/classifiers/scores.h"
#include "mercer/linalg/rows.h"
#include "ridge_solvers.h"

namespace mercer {
namespace {

constexpr size_t most_rows_for_choosing = 6000;

/// Whole runs of rows, at most `count` rows in all unless that is less than two runs.
Indices sample_runs(size_t rows, size_t count, size_t copies) {
  return with_copies(Random(0).sample(rows / copies, std::max<size_t>(2, count / copies)), copies);
}

/// As many rows as have room for their left-out errors.
Indices rows_to_leave_out(size_t rows, size_t copies) {
  size_t count = most_rows_for_choosing;
  while (!Gram::fits(count + count / 4)) count /= 2;  // Left-out errors take a fourth matrix.
  return rows <= count ? all_indices(rows) : sample_runs(rows, count, copies);
}

constexpr double first_penalty = 0.3;

/// A solution and its left-out errors.
using Attempt = std::pair<Expansion, Matrix<float>>;

struct Solved {
  Expansion scores;
  double penalty = 0;
  Matrix<float> errors{};  ///< of `rows_to_leave_out`, if they were found on the way
};

Solved with_chosen_penalty(const std::function<Attempt(double)>& attempt,
                           const Progress& progress) {
  Solved best;
  double lowest = HUGE_VAL;
  size_t tried = 0;
  const auto improves = [&](double penalty) {
    auto [scores, errors] = attempt(penalty);
    const double error = simd::dot(errors.flat(), errors.flat()) / errors.rows();
    progress.report({"ridge", "leave-one-out error", ++tried, error, text("penalty ", penalty)});
    if (error >= 0.999 * lowest) return false;
    lowest = error;
    best = {std::move(scores), penalty, std::move(errors)};
    return true;
  };
  improves(first_penalty);
  while (best.penalty > 1e-3 && improves(best.penalty / 3)) continue;
  while (best.penalty >= first_penalty && best.penalty < 1e4 && improves(best.penalty * 3))
    continue;
  require(best.penalty > 0, "ridge has no finite solution; the data needs scaling");
  return best;
}

/// Whether conjugate gradients would take under half the multiplications of an exact solver.
bool iteration_pays(const Gram& gram, double penalty, size_t outputs, double tolerance) {
  const Vectors* x = gram.stored() ? nullptr : gram.features();
  const double n = gram.size(), side = x != nullptr ? std::min<double>(n, x->width()) : n;
  if (side <= 3000) return false;
  const double steps =
      -0.03 * std::log(tolerance) * std::sqrt(n / penalty);  // as with image features
  const double columns = std::max<size_t>(outputs, 14), factoring = side * side * side / 6;
  if (x == nullptr) return 2 * steps * columns * n * n < factoring;
  const double values = n * x->width(), product = values * side / (x->quantized() ? 4 : 2);
  return 2 * values * (2 * steps * columns + landmark_count(gram)) < product + factoring;
}

Solved solve_ridge(const Gram& gram, const Matrix<float>& targets, const RidgeOptions& options,
                   double tolerance, const Progress& progress) {
  const size_t n = gram.size();
  const RidgeSolver likely =
      ridge_solver(gram, options.penalty.value_or(first_penalty), targets.cols(), tolerance);
  const Indices sample = rows_to_leave_out(n, options.copies);
  const bool leaves_all_out = sample.size() == n && (!options.penalty || options.prototypes);
  if (likely == RidgeSolver::dual || (likely == RidgeSolver::iterative && leaves_all_out))
    static_cast<void>(gram.values());  // The samples below then only read.
  gram.require_informative();
  const double variance = kernel_variance(gram);
  const size_t copies = options.copies;

  Solved ridge{.penalty = options.penalty.value_or(0)};
  if (!options.penalty && likely == RidgeSolver::primal && 2 * gram.features()->width() <= n) {
    const SharedMatrix x = gram.features()->matrix();
    PrimalRidge solver(*x, targets);
    return with_chosen_penalty(
        [&](double penalty) {
          return Attempt{solver.solve(penalty * variance), solver.left_out_errors(sample, copies)};
        },
        progress);
  }
  if (!options.penalty) {
    const Gram part = gram.subset(sample);
    ridge = with_chosen_penalty(
        [&](double penalty) {
          const DualRidge solved(part.values(), pick_rows(targets, sample), penalty * variance);
          return Attempt{solved.expansion(), solved.left_out_errors(copies)};
        },
        progress);
    if (sample.size() == n) return ridge;
  }
  const double lambda = ridge.penalty * variance;
  const RidgeSolver solver = ridge_solver(gram, ridge.penalty, targets.cols(), tolerance);
  if (solver == RidgeSolver::primal) {
    ridge.scores = PrimalRidge(*gram.features()->matrix(), targets).solve(lambda);
  } else if (solver == RidgeSolver::dual) {
    const DualRidge solved(gram.values(), targets, lambda);
    ridge.scores = solved.expansion();
    if (options.prototypes && sample.size() == n) ridge.errors = solved.left_out_errors(copies);
  } else {
    auto [coefficients, bias] =
        with_intercept(solve_iteratively(gram, with_ones(targets), lambda, tolerance, progress));
    ridge.scores = Expansion::from_dense(coefficients, bias);
  }
  return ridge;
}

/// The new scores are linear in the old, so they replace them in the expansion.
void score_by_prototypes(Solved& ridge, const Gram& gram, const Matrix<float>& indicators,
                         const Indices& classes, size_t copies) {
  const Indices sample = rows_to_leave_out(gram.size(), copies);
  const Matrix<float> targets = pick_rows(indicators, sample);
  if (ridge.errors.empty()) {
    ridge.errors =
        DualRidge(gram.subset(sample).values(), targets, ridge.penalty * kernel_variance(gram))
            .left_out_errors(copies);
  }
  const Projection rescore =
      fit_prototypes(left_out_scores(targets, ridge.errors), pick(classes, sample));
  Expansion& scores = ridge.scores;
  scores.coefficients = product(scores.coefficients, transposed(rescore.directions()));
  scores.bias.assign_range(rescore(View(scores.bias.data(), 1, scores.bias.size())).flat());
}

}  // namespace

RidgeSolver ridge_solver(const Gram& gram, double penalty, size_t outputs, double tolerance) {
  const Vectors* x = gram.features();
  if (iteration_pays(gram, penalty, outputs, tolerance)) return RidgeSolver::iterative;
  if (x != nullptr && x->width() < x->size() && Gram::fits(x->width()) && x->fit_as_matrix())
    return RidgeSolver::primal;
  return gram.fits() ? RidgeSolver::dual : RidgeSolver::iterative;
}

Matrix<float> left_out_scores(Matrix<float> targets, const Matrix<float>& errors) {
  simd::add_scaled(targets.flat(), -1, errors.flat());
  return targets;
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
  if (labels.targets.empty()) {
    labels.require_learnable(gram.size());
    Matrix<float> indicators = one_hot(labels.classes, labels.class_count());
    const std::vector<float> shares = column_means(indicators);
    for (size_t i = 0; options.balanced && i < labels.size(); ++i)
      indicators(i, labels.classes[i]) /= shares[labels.classes[i]] * shares.size();
    Solved ridge = solve_ridge(gram, indicators, options, class_tolerance, progress);
    if (options.prototypes)
      score_by_prototypes(ridge, gram, indicators, labels.classes, options.copies);
    return {std::move(ridge.scores), ridge.penalty};
  }
  require(!options.balanced, "balanced needs classes");
  require(!options.prototypes, "prototypes need classes");
  require(labels.targets.rows() == gram.size(), "there are ", gram.size(), " rows but ",
          labels.targets.rows(), " targets");
  // The intercept would absorb the means too, but at the cost of the differences' digits.
  const std::vector<float> means = column_means(labels.targets);
  Solved ridge =
      solve_ridge(gram, centred(labels.targets, means), options, number_tolerance, progress);
  simd::add_scaled(ridge.scores.bias, 1, means);
  return {std::move(ridge.scores), ridge.penalty};
}

}  // namespace mercer
