// Minimising a smooth function by limited-memory BFGS with a backtracking line search (Nocedal and
// Wright, "Numerical Optimization", algorithms 7.4 and 3.1).
#pragma once

#include <functional>
#include <vector>

namespace mercer {

/// Returns the value at x and writes the gradient there.
using Objective = std::function<double(const std::vector<float>& x, std::vector<float>& gradient)>;

/// Moves x downhill until a step gains no more than `least_fall`, or until `proceed`, which hears
/// the value after each step, returns false.
void minimize(const Objective& objective, std::vector<float>& x,
              const std::function<bool(double)>& proceed, double least_fall = 1e-7);

}  // namespace mercer
