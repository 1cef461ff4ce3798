#include "mercer/classifiers/smo.h"

#include "dual_variables.h"
#include "kernel_rows.h"
#include "mercer/core/cancel.h"
#include "mercer/core/parallel.h"
#include "mercer/simd/simd.h"

namespace mercer {
namespace {

constexpr size_t working_size = 512;  // when the Gram matrix is not stored

/// SMO's steps. Returns their number, after at most `limit`, or when half could be set aside.
size_t optimise(Variables& v, BlockRows kernel, double tolerance, size_t limit, bool shrinking,
                const std::function<void(size_t, double)>& report) {
  const size_t n = v.size();
  std::vector<double> rise_barrier(n), fall_barrier(n), diagonal(n);
  const auto set_barriers = [&](size_t i) {
    rise_barrier[i] = v.can_rise(i) ? 0 : HUGE_VAL;
    fall_barrier[i] = v.can_fall(i) ? 0 : HUGE_VAL;
  };
  for (size_t i = 0; i < n; ++i) {
    set_barriers(i);
    diagonal[i] = kernel.diagonal(i) + v.ridge[i];
  }
  const simd::Routines& routines = simd::routines();
  const simd::SmoArrays arrays{n, v.gradient.data(), rise_barrier.data(), fall_barrier.data(),
                               diagonal.data()};
  simd::Extremes extremes = routines.smo_update(arrays, 0, kernel.row(0), kernel.row(0));
  for (size_t steps = 0;; ++steps) {
    const double gap = extremes.steepest_rise.value - extremes.steepest_fall;
    const bool finished = gap < tolerance || steps == limit;
    if (finished || steps % divide_up(n, 16) == 0) report(steps, std::max(gap, 0.0));
    if (finished) return steps;
    throw_if_cancelled();
    if (shrinking && steps % 1000 == 999 && v.unsettled().size() < n / 2) return steps;

    const size_t i = extremes.steepest_rise.index;
    const float* row_i = kernel.row(i);
    const size_t j = routines.smo_largest_gain(arrays, i, row_i).index;
    const double curvature = std::max(diagonal[i] + diagonal[j] - 2 * double{row_i[j]}, 1e-12);
    const double room_i = v.upper[i] - v.beta[i], room_j = v.beta[j] - v.lower[j];
    const double step = std::min({(v.gradient[i] - v.gradient[j]) / curvature, room_i, room_j});
    v.beta[i] = step == room_i ? v.upper[i] : v.beta[i] + step;
    v.beta[j] = step == room_j ? v.lower[j] : v.beta[j] - step;
    v.gradient[i] -= step * v.ridge[i];
    v.gradient[j] += step * v.ridge[j];
    set_barriers(i);
    set_barriers(j);
    extremes = routines.smo_update(arrays, step, row_i, kernel.row(j));
  }
}

/// The worst violators each way, and as many of the last working set, which keeps it from
/// zigzagging.
Indices next_working_set(const Variables& v, const Indices& last_added, Indices& added) {
  Indices order = all_indices(v.size());
  std::ranges::sort(order, {}, [&](size_t i) { return std::pair(v.gradient[i], i); });
  std::vector<bool> chosen(v.size());
  for (const size_t i : last_added) chosen[i] = true;
  added.clear();
  const auto take = [&](auto begin, const auto& end, bool rising, size_t until) {
    for (; begin != end && added.size() < until; ++begin) {
      if (chosen[*begin] || !(rising ? v.can_rise(*begin) : v.can_fall(*begin))) continue;
      chosen[*begin] = true;
      added.push_back(*begin);
    }
  };
  take(order.rbegin(), order.rend(), true, working_size / 4);
  take(order.begin(), order.end(), false, working_size / 2);
  std::erase_if(order, [&](size_t i) { return !chosen[i]; });
  return order;
}

/// Gives the listed coefficients new values, and brings the whole gradient up to date.
void move_to(Variables& v, const Indices& part, const std::vector<double>& beta,
             KernelRows& kernel) {
  Indices changed;
  std::vector<double> amounts;
  for (size_t k = 0; k < part.size(); ++k) {
    const size_t i = part[k];
    if (beta[k] == v.beta[i]) continue;
    changed.push_back(i);
    amounts.push_back(beta[k] - std::exchange(v.beta[i], beta[k]));
    v.gradient[i] -= amounts.back() * v.ridge[i];
  }
  kernel.subtract(changed, amounts, v.gradient);
}

/// Strictly inside its limits, y_i = f(x_i), so the bias is g_i. Without any such coefficient, any
/// value between the extremes is optimal.
double bias_of(const Variables& v) {
  double sum = 0, count = 0;
  for (size_t i = 0; i < v.size(); ++i) {
    if (!v.between_limits(i)) continue;
    sum += v.gradient[i];
    ++count;
  }
  const auto [low, high] = v.extremes();
  return count > 0 ? sum / count : (low + high) / 2;
}

}  // namespace

SmoSolution solve_smo(const Gram& gram, const SmoProblem& problem, const SmoOptions& options,
                      const Progress& progress) {
  Variables v = at_zero(problem, options.squared_hinge);
  KernelRows kernel(gram, problem.samples);
  const Indices everyone = all_indices(v.size());
  if (!problem.start.empty()) move_to(v, everyone, problem.start, kernel);

  SmoSolution solution;
  const auto report = [&](size_t steps, double gap) {
    if (kernel.stored() || steps == 0)
      progress.report({"SMO", "KKT gap", solution.iterations + steps, gap});
  };
  for (Indices added;;) {
    const auto [low, high] = v.extremes();
    require(std::isfinite(high - low),
            "SMO diverges: the squared hinge needs a positive definite kernel");
    solution.converged = high - low < options.tolerance;
    if (solution.converged || solution.iterations >= options.iterations) break;

    const bool shrinking = kernel.stored() && options.shrinking;
    Indices working = !kernel.stored() ? next_working_set(v, Indices(added), added)
                      : shrinking      ? v.unsettled()
                                       : everyone;
    if (kernel.stored() && working.size() >= v.size() / 2) working = everyone;
    // A part of the problem is not worth solving much better than the rest is solved.
    const double tolerance =
        working == everyone ? options.tolerance : std::max(options.tolerance, 0.05 * (high - low));
    Variables part = v.picked(working);
    // Rounding can make the recomputed gap differ from the inner one, so a round always counts.
    solution.iterations +=
        std::max<size_t>(1, optimise(part, kernel.block(working), tolerance,
                                     options.iterations - solution.iterations, shrinking, report));
    if (working == everyone) {
      v = std::move(part);
    } else {
      move_to(v, working, part.beta, kernel);
    }
  }
  solution.bias = bias_of(v);
  solution.objective = (simd::dot(v.beta, problem.targets) + simd::dot(v.beta, v.gradient)) / 2;
  solution.beta = std::move(v.beta);
  return solution;
}

}  // namespace mercer
