#include "linear_problem.h"
#include "mercer/core/cancel.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

LinearProblem lifted(const Vectors& x, const SmoProblem& problem, bool squared_hinge) {
  const SharedMatrix some = x.picked(Random(0).sample(x.size(), 64)).matrix();
  const std::vector<float> origin = column_means(*some);
  const double spread = simd::sum(squared_row_norms(centred(*some, origin))) / some->rows();
  require(std::isfinite(spread), "the linear kernel overflows; the data needs scaling");
  Variables dual = at_zero(problem, squared_hinge);
  // A pass moves the bias by B^2 sum beta, which must count even where C is tiny.
  const auto lift =
      static_cast<float>(std::sqrt(std::max(0.1 * spread, 1 / simd::sum(problem.costs))));
  LinearProblem lifted{{x, origin, lift}, problem.targets, std::move(dual)};
  lifted.v.resize(lifted.z.width());
  for (size_t i = 0; i < problem.start.size(); ++i)
    simd::wide_add_scaled(lifted.v, lifted.dual.beta[i] = problem.start[i], lifted.z[i]);
  return lifted;
}

/// Gives each active coefficient its best value, and returns the steepest useful gradient. One that
/// is pressed against a limit by more than `settled` leaves the list.
double pass(LinearProblem& problem, Indices& active, double settled) {
  auto& [z, y, dual, v, iterations] = problem;
  double steepest = 0;
  std::erase_if(active, [&](size_t i) {
    const std::span<const float> row = z[i];
    const double g = y[i] - simd::wide_dot(row, v) - dual.ridge[i] * dual.beta[i];
    if (!(g > 0 ? dual.can_rise(i) : dual.can_fall(i))) return std::abs(g) > settled;
    steepest = std::max(steepest, std::abs(g));
    const double best = std::clamp(dual.beta[i] + g / (simd::dot(row, row) + dual.ridge[i]),
                                   dual.lower[i], dual.upper[i]);
    simd::wide_add_scaled(v, best - std::exchange(dual.beta[i], best), row);
    return false;
  });
  ++iterations;
  return steepest;
}

/// Returns whether it converged before it had read the rows `readings` times.
bool descend(LinearProblem& problem, double readings, const SmoOptions& options,
             const Progress& progress) {
  const Indices everyone = all_indices(problem.z.size());
  const std::vector<double>& beta = problem.dual.beta;
  Random random(0);
  Indices active = everyone;
  double settled = HUGE_VAL, whole_gap = HUGE_VAL;
  while (readings > 0 && problem.iterations < options.iterations) {
    throw_if_cancelled();
    const bool whole = active.size() == everyone.size();
    readings -= std::max(0.01, static_cast<double>(active.size()) / everyone.size());
    random.shuffle(active);
    const double steepest = pass(problem, active, options.shrinking ? settled : HUGE_VAL);
    const double imbalance = simd::sum(beta), lift = problem.z.lift();
    problem.v.back() += lift * imbalance;
    const double gap = 2 * std::max({steepest, lift * lift * std::abs(imbalance),
                                     std::abs(imbalance) / (simd::dot(beta, problem.y) + 1e-300)});
    settled = gap / 2;
    if (whole) {
      progress.report({"linear SVM", "KKT gap", problem.iterations, whole_gap = gap});
      if (gap < options.tolerance) return true;
    } else if (gap < std::max(options.tolerance, 0.05 * whole_gap)) {
      active = everyone;  // A part is not worth solving much better than the rest is solved.
    }
  }
  return false;
}

/// What is left of sum beta is shared among the coefficients that are free to move.
void balance(Variables& dual) {
  Indices free = all_indices(dual.size());
  std::erase_if(free, [&](size_t i) { return !dual.between_limits(i); });
  const double excess = simd::sum(dual.beta);
  for (const size_t i : free)
    dual.beta[i] = std::clamp(dual.beta[i] - excess / free.size(), dual.lower[i], dual.upper[i]);
}

}  // namespace

LiftedRows::LiftedRows(Vectors x, std::vector<float> origin, float lift)
    : x_(std::move(x)), origin_(std::move(origin)), z_(origin_.size() + 1, lift) {
  if (width() > 256 || size() * width() * sizeof(float) > memory_left() / 8 / configured_threads())
    return;
  auto all = Matrix<float>::uninitialized(size(), width());
  for (size_t i = 0; i < size(); ++i) std::ranges::copy((*this)[i], all.row(i).begin());
  stored_ = share(std::move(all));
}

LinearSvm solve_linear_svm(const Vectors& x, const SmoProblem& problem, const SmoOptions& options,
                           const Progress& progress) {
  LinearProblem state = lifted(x.picked(problem.samples), problem, options.squared_hinge);
  const size_t width = x.width();
  const bool hessian_fits = Gram::fits(4 * width);
  const double most_readings = std::max(1e4, 1e-3 * options.iterations);
  const double newtons_cost =
      std::min(std::floor(width * (width / 4000.0)), width / 4.0);  // in readings
  const bool converged =
      descend(state, hessian_fits ? newtons_cost : most_readings, options, progress) ||
      (hessian_fits && finish_by_newton(state, options, progress));

  balance(state.dual);
  const std::span<const double> w(state.v.data(), width);
  const std::vector<double>& beta = state.dual.beta;
  double objective = simd::dot(beta, problem.targets) - simd::dot(w, w) / 2;
  for (size_t i = 0; i < beta.size(); ++i) objective -= state.dual.ridge[i] * beta[i] * beta[i] / 2;
  const double bias = state.z.lift() * state.v.back() - simd::wide_dot(state.z.origin(), w);
  return {{beta, bias, objective, state.iterations, converged}, {w.begin(), w.end()}};
}

}  // namespace mercer
