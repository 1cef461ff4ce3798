// The course of each solver, kept for plotting.
#pragma once

#include <algorithm>
#include <vector>

#include "mercer/core/progress.h"

namespace mercer {

struct Journal {
  struct Curve {
    std::string solver, quantity;
    std::vector<double> iterations, values;
    bool finished = false;
  };

  /// Keeps each solver's first run.
  void record(const Iteration& at) {
    auto curve = std::ranges::find(curves, at.solver, &Curve::solver);
    if (curve == curves.end())
      curve = curves.insert(curve, {std::string(at.solver), std::string(at.quantity)});
    curve->finished |= !curve->iterations.empty() && at.number < curve->iterations.back();
    if (curve->finished) return;
    curve->iterations.push_back(at.number);
    curve->values.push_back(at.value);
  }

  std::vector<Curve> curves;
};

}  // namespace mercer
