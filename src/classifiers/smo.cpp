#include "mercer/classifiers/smo.h"

#include "dual_variables.h"
#include "kernel_rows.h"
#include "mercer/core/cancel.h"
#include "mercer/core/parallel.h"
#include "mercer/simd/simd.h"

namespace mercer {
namespace {

constexpr size_t working_size = 512;  // when the Gram matrix is not stored

/// The gradient in floats, which halves the time of a step. It is measured from amid the extremes,
/// so that the digits go to the coefficients that still move.
class RoughGradient {
 public:
  RoughGradient(const Variables& v, const BlockRows& kernel)
      : values_(v.size()), rise_barrier_(v.size()), fall_barrier_(v.size()), diagonal_(v.size()) {
    const auto [low, high] = v.extremes();
    const double middle = std::isfinite(low + high) ? (low + high) / 2 : 0;
    for (size_t i = 0; i < v.size(); ++i) {
      values_[i] = static_cast<float>(v.gradient[i] - middle);
      diagonal_[i] = static_cast<float>(kernel.diagonal(i) + v.ridge[i]);
      moved(v, i, 0);
    }
  }

  [[nodiscard]] const std::vector<float>& values() const { return values_; }
  simd::SmoArrays arrays() {
    return {values_.size(), values_.data(), rise_barrier_.data(), fall_barrier_.data(),
            diagonal_.data()};
  }
  /// What changes for coefficient i alone, once it has moved by `step`.
  void moved(const Variables& v, size_t i, double step) {
    values_[i] -= static_cast<float>(step * v.ridge[i]);
    rise_barrier_[i] = v.can_rise(i) ? 0 : HUGE_VALF;
    fall_barrier_[i] = v.can_fall(i) ? 0 : HUGE_VALF;
  }

 private:
  std::vector<float> values_, rise_barrier_, fall_barrier_, diagonal_;
};

/// SMO's steps, which move v.beta. Returns their number, after at most `limit`, or when half could
/// be set aside.
size_t optimise(Variables& v, BlockRows& kernel, double tolerance, size_t limit, bool shrinking,
                const std::function<void(size_t, double)>& report) {
  const size_t n = v.size();
  RoughGradient rough(v, kernel);
  const std::vector<float>& g = rough.values();
  const simd::Routines& routines = simd::routines();
  const simd::SmoArrays arrays = rough.arrays();
  simd::Extremes extremes = routines.smo_update(arrays, 0, g.data(), g.data());
  for (size_t steps = 0;; ++steps) {
    const double gap = extremes.steepest_rise.value - extremes.steepest_fall;
    const bool finished = gap < tolerance || steps == limit;
    if (finished || steps % divide_up(n, 16) == 0) report(steps, std::max(gap, 0.0));
    if (finished) return steps;
    throw_if_cancelled();
    if (shrinking && steps % 1000 == 999) {
      v.gradient.assign_range(g);
      if (v.unsettled().size() < n / 2) return steps;
    }

    const size_t i = extremes.steepest_rise.index;
    const float* row_i = kernel.row(i);
    const size_t j = routines.smo_largest_gain(arrays, i, row_i).index;
    const float* row_j = kernel.row(j);
    const double curvature =
        std::max(v.ridge[i] + v.ridge[j] + row_i[i] + row_j[j] - 2.0 * row_i[j], 1e-12);
    const double room_i = v.upper[i] - v.beta[i], room_j = v.beta[j] - v.lower[j];
    const double step = std::min({std::max<double>(g[i] - g[j], 0) / curvature, room_i, room_j});
    v.beta[i] = step == room_i ? v.upper[i] : v.beta[i] + step;
    v.beta[j] = step == room_j ? v.lower[j] : v.beta[j] - step;
    rough.moved(v, i, step);
    rough.moved(v, j, -step);
    extremes = routines.smo_update(arrays, static_cast<float>(step), row_i, row_j);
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
  if (!problem.start_outputs.empty()) {
    v.beta = problem.start;
    for (size_t i = 0; i < v.size(); ++i)
      v.gradient[i] -= problem.start_outputs.at(i) + v.ridge[i] * v.beta.at(i);
  } else if (!problem.start.empty()) {
    move_to(v, everyone, problem.start, kernel);
  }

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
    // A part of the problem is not worth solving much better than the rest is solved. And the
    // rounding errors of floats add up, so a round leaves a margin, and gains only a few digits.
    const double tolerance =
        std::max(0.99 * options.tolerance, (working == everyone ? 1e-4 : 0.05) * (high - low));
    const size_t limit = std::min(options.iterations - solution.iterations, 20 * v.size() + 1000);
    Variables part = v.picked(working);
    const size_t steps =
        optimise(part, *kernel.block(working), tolerance, limit, shrinking, report);
    // Rounding can make the recomputed gap differ from the inner one, so a round always counts.
    solution.iterations += std::max<size_t>(1, steps);
    move_to(v, working, part.beta, kernel);
  }
  for (size_t i = 0; i < v.size(); ++i)
    solution.outputs.push_back(problem.targets[i] - v.gradient[i] - v.ridge[i] * v.beta[i]);
  solution.bias = bias_of(v);
  solution.objective = (simd::dot(v.beta, problem.targets) + simd::dot(v.beta, v.gradient)) / 2;
  solution.beta = std::move(v.beta);
  return solution;
}

}  // namespace mercer
