// The state of the dual problem in smo.h, which all its solvers share.
#pragma once

#include "mercer/classifiers/smo.h"

namespace mercer {

/// The coefficients of the problem, or of a part of it.
struct Variables {
  std::vector<double> beta, gradient, lower, upper;
  std::vector<double> ridge;  ///< added to the diagonal of K

  [[nodiscard]] size_t size() const { return beta.size(); }
  [[nodiscard]] bool can_rise(size_t i) const { return beta[i] < upper[i]; }
  [[nodiscard]] bool can_fall(size_t i) const { return beta[i] > lower[i]; }
  [[nodiscard]] bool between_limits(size_t i) const { return can_rise(i) && can_fall(i); }

  [[nodiscard]] Variables picked(const Indices& part) const {
    return {pick(beta, part), pick(gradient, part), pick(lower, part), pick(upper, part),
            pick(ridge, part)};
  }

  /// The lowest gradient that can fall and the highest that can rise. At the optimum, low >= high.
  [[nodiscard]] std::pair<double, double> extremes() const {
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (size_t i = 0; i < size(); ++i) {
      if (can_fall(i)) low = std::min(low, gradient[i]);
      if (can_rise(i)) high = std::max(high, gradient[i]);
    }
    return {low, high};
  }

  /// Those that could be part of a useful step now.
  [[nodiscard]] Indices unsettled() const {
    const auto [low, high] = extremes();
    Indices found;
    for (size_t i = 0; i < size(); ++i) {
      if ((can_rise(i) && gradient[i] >= low) || (can_fall(i) && gradient[i] <= high))
        found.push_back(i);
    }
    return found;
  }
};

inline Variables at_zero(const SmoProblem& problem, bool squared_hinge) {
  const size_t n = problem.samples.size();
  require(problem.targets.size() == n && problem.costs.size() == n &&
              (problem.start.empty() || problem.start.size() == n),
          "an SVM needs a target and a cost for each sample");
  const std::vector<double> zeros(n);
  Variables v{zeros, problem.targets, zeros, zeros, zeros};
  for (size_t i = 0; i < n; ++i) {
    require(std::abs(problem.targets[i]) == 1 && problem.costs[i] > 0,
            "an SVM needs targets of +-1 and positive costs");
    (problem.targets[i] > 0 ? v.upper : v.lower)[i] =
        problem.targets[i] * (squared_hinge ? HUGE_VAL : problem.costs[i]);
    if (squared_hinge) v.ridge[i] = 0.5 / problem.costs[i];
  }
  require(std::isfinite(v.extremes().first - v.extremes().second),
          "an SVM needs samples of both signs");
  return v;
}

}  // namespace mercer
