// The problem of smo.h for a linear kernel, in a time that grows with rows x features.
//
//   const LinearSvm svm = solve_linear_svm(share(x), {all_indices(x.rows()), targets, costs});
//
// The classifier is f(x) = w.x + bias with w = sum beta_i x_i. Keeping w gives each gradient
// g_i = y_i - f(x_i) by one dot product, with no Gram matrix. Two methods share the work.
//
// Coordinate descent (Hsieh, Chang, Lin, Keerthi and Sundararajan, "A dual coordinate descent
// method for large-scale linear SVM", 2008) gives one beta_i after another its best value. The bias
// is the multiplier of sum beta_i = 0, and is corrected after each pass. It is quick if C |x|^2 is
// small.
//
// Newton's method takes over once that has cost as much as it would. Given f, the best coefficients
// near some earlier ones a are
//
//   beta_i(f) = (y_i - f(x_i) + rho a_i) / (r_i + rho), cut to their limits,
//
// where r_i is what the squared hinge adds to K_ii. It solves w = sum beta_i(f) x_i and
// sum beta_i(f) = 0, which are piecewise linear. With rho = 0 that is the squared hinge's solution
// (Keerthi and DeCoste, 2005). The hinge repeats it with a = beta and a falling rho: the augmented
// Lagrangian method (Rockafellar, 1976).
#pragma once

#include "mercer/classifiers/smo.h"

namespace mercer {

struct LinearSvm {
  SmoSolution dual;  ///< an iteration is a pass over the rows, or a Newton step
  std::vector<float> weights;
};

LinearSvm solve_linear_svm(const Vectors& x, const SmoProblem& problem,
                           const SmoOptions& options = {}, const Progress& progress = {});

}  // namespace mercer
