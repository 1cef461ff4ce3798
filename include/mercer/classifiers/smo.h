// The dual problem of the support vector machine, by sequential minimal optimisation (Platt, 1998)
// with second-order working-set selection (Fan, Chen and Lin, 2005).
//
// With targets y_i = +-1 and signed coefficients beta_i = y_i alpha_i:
//
//   maximise    y . beta - beta^T K beta / 2
//   subject to  sum beta_i = 0  and  0 <= y_i beta_i <= C_i.
//
// The gradient is g = y - K beta. Each step raises the beta_i with the largest g_i and lowers some
// beta_j by as much. It ends when no coefficient that can rise has a gradient more than `tolerance`
// above one that can fall: the KKT conditions. The classifier is f(x) = sum beta_i k(x_i, x) +
// bias.
//
// The squared hinge loss is the same problem with 1 / (2 C_i) added to K_ii and no upper limit.
//
// The steps follow a gradient in floats. After each round of them it is brought up to date in
// doubles, and only that one decides when to end.
#pragma once

#include "mercer/core/progress.h"
#include "mercer/kernels/gram.h"

namespace mercer {

struct SmoProblem {
  Indices samples;                      ///< the rows of the Gram matrix that take part
  std::vector<double> targets;          ///< y, for each of those
  std::vector<double> costs;            ///< C
  std::vector<double> start{};          ///< a feasible beta to start from; empty means zero
  std::vector<double> start_outputs{};  ///< K start, if it is known
};

struct SmoOptions {
  bool squared_hinge = false;
  double tolerance = 1e-3;
  size_t iterations = 10'000'000;  ///< the cap on steps
  bool shrinking = true;           ///< set aside coefficients that have settled at a limit
};

struct SmoSolution {
  std::vector<double> beta;
  double bias = 0;
  double objective = 0;
  size_t iterations = 0;
  bool converged = false;         ///< false if the cap was reached
  std::vector<double> outputs{};  ///< K beta, if SMO found the solution
};

/// If the Gram matrix does not fit in memory, it optimises a few hundred coefficients at a time
/// (Joachims, 1999) and keeps a cache of kernel rows. It reports the KKT gap as it goes.
SmoSolution solve_smo(const Gram& gram, const SmoProblem& problem, const SmoOptions& options = {},
                      const Progress& progress = {});

}  // namespace mercer
