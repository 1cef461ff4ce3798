#include "mercer/classifiers/svm.h"

#include "mercer/classifiers/linear_svm.h"
#include "mercer/classifiers/scores.h"
#include "mercer/linalg/product.h"
#include "mercer/linalg/rows.h"
#include "pair_grams.h"

namespace mercer {
namespace {

/// The places in DecisionRule::order of the two sides; `second` is `rest` against all others.
struct Contest {
  static constexpr size_t rest = SIZE_MAX;
  size_t first, second;
};

std::vector<Contest> contests(const DecisionRule& rule) {
  std::vector<Contest> all;
  for (size_t a = 0; a < rule.order.size(); ++a) {
    if (!rule.pairwise) all.push_back({a, Contest::rest});
    for (size_t b = a + 1; rule.pairwise && b < rule.order.size(); ++b) all.push_back({a, b});
  }
  return all;
}

std::vector<double> class_costs(const std::vector<Indices>& members, size_t rows,
                                const SvmOptions& options) {
  std::vector<double> costs = options.class_weights;
  if (costs.empty()) costs.assign(members.size(), 1);
  require(costs.size() == members.size(), "there are ", members.size(), " classes but ",
          costs.size(), " class weights");
  for (size_t k = 0; k < costs.size(); ++k) {
    costs[k] *=
        options.c *
        (options.balanced ? static_cast<double>(rows) / (members.size() * members[k].size()) : 1);
  }
  return costs;
}

/// Whether a solution for a C that was `ratio` times smaller should move with the limit. It must if
/// the limit falls, and otherwise it should if it rests there.
bool follows_limit(const std::vector<double>& beta, const SmoProblem& problem, double ratio) {
  size_t limited = 0, support = 0;
  for (size_t i = 0; i < beta.size(); ++i) {
    support += beta[i] != 0 ? 1 : 0;
    limited += std::abs(beta[i]) * ratio > 0.999 * problem.costs[i] ? 1 : 0;
  }
  return ratio <= 1 || 2 * limited >= support;
}

void start_from(const SmoSolution& old, double ratio, bool has_limit, SmoProblem& problem) {
  problem.start = old.beta;
  problem.start_outputs = old.outputs;
  if (!has_limit || !follows_limit(old.beta, problem, ratio)) return;
  simd::scale(problem.start_outputs, ratio);
  for (size_t i = 0; i < old.beta.size(); ++i)
    problem.start[i] = std::clamp(old.beta[i] * ratio, -problem.costs[i], problem.costs[i]);
}

/// SMO crawls when a machine has many more rows than features, and a large Gram matrix costs more
/// than reading the rows many times.
bool suits_linear_solver(const Gram& gram, size_t classes, bool pairwise) {
  const size_t n = gram.size(), rows = pairwise ? 2 * n / classes : n;
  if (gram.features() == nullptr || rows < std::max<size_t>(64, classes)) return false;
  return rows > 2 * gram.features()->width() || n > 2000 * classes || (!pairwise && !gram.fits());
}

SmoProblem problem_of(Contest contest, const std::vector<Indices>& sides, const Labels& labels,
                      const std::vector<double>& costs) {
  SmoProblem problem{contest.second == Contest::rest ? all_indices(labels.size())
                                                     : sides[contest.first]};
  if (contest.second != Contest::rest) problem.samples.append_range(sides[contest.second]);
  const size_t positive = labels.classes[sides[contest.first][0]];
  for (const size_t row : problem.samples) {
    problem.targets.push_back(labels.classes[row] == positive ? 1 : -1);
    problem.costs.push_back(costs[labels.classes[row]]);
  }
  return problem;
}

Expansion dual_expansion(const Svm& svm, const std::vector<Indices>& sides, size_t rows) {
  const bool pairwise = svm.rule.pairwise;
  Matrix<float> coefficients(rows, sides.size() - (pairwise ? 1 : 0));
  std::vector<float> biases;
  for (const auto [first, second] : contests(svm.rule)) {
    const SmoSolution& solution = svm.solutions[biases.size()];
    biases.push_back(static_cast<float>(solution.bias));
    auto beta = solution.beta.begin();
    const auto fill = [&](const Indices& members, size_t column) {
      for (const size_t row : members) coefficients(row, column) = static_cast<float>(*beta++);
    };
    // In a pair, a row's coefficient stands under its opponent; its own class has no column.
    if (pairwise) fill(sides[first], second - 1);
    fill(pairwise ? sides[second] : all_indices(rows), first);
  }
  Indices side_of(pairwise ? rows : 0);
  for (size_t side = 0; pairwise && side < sides.size(); ++side) {
    for (const size_t row : sides[side]) side_of[row] = side;
  }
  return Expansion::from_dense(coefficients, biases, side_of);
}

}  // namespace

Matrix<float> DecisionRule::scores(ConstView<float> values) const {
  const size_t classes = order.size();
  require(values.cols() == (pairwise ? classes * (classes - 1) / 2 : classes) &&
              std::ranges::is_permutation(order, all_indices(classes)),
          "the machines do not match the classes");
  const std::vector<Contest> all = contests(*this);
  Matrix<float> result(values.rows(), classes, HUGE_VALF);
  for_each_row(values.rows(), values.cols(), [&](size_t i) {
    std::vector<std::pair<int, float>> standings(classes);  // wins, then the sum of margins
    const auto record = [&](size_t place, float margin) {
      standings[place].first += margin > 0 ? 1 : 0;
      standings[place].second += margin;
      result(i, order[place]) = std::min(result(i, order[place]), margin);
    };
    for (size_t m = 0; m < all.size(); ++m) {
      record(all[m].first, values(i, m));
      if (pairwise) record(all[m].second, -values(i, m));
    }
    put_on_top(result.row(i), order[std::ranges::max_element(standings) - standings.begin()]);
  });
  return result;
}

Svm train_svm(const Gram& gram, const Labels& labels, const SvmOptions& options,
              const Progress& progress, const Svm* warm) {
  const size_t n = gram.size();
  labels.require_learnable(n);
  const std::vector<Indices> members = labels.members();
  const std::vector<double> costs = class_costs(members, n, options);
  const bool pairwise = options.multiclass == Multiclass::one_versus_one;
  Svm svm{.rule = {all_indices(members.size()), pairwise}, .c = options.c};
  std::ranges::sort(svm.rule.order, {}, [&](size_t k) { return members[k][0]; });
  const std::vector<Indices> sides = pick(members, svm.rule.order);
  const bool linear = suits_linear_solver(gram, sides.size(), pairwise);
  auto pairs = warm != nullptr ? warm->pairs : nullptr;
  if (!pairs) {
    if (pairwise && !linear) pairs = std::make_shared<PairGrams>(gram, sides);
    const Gram& used = pairs ? pairs->gram() : gram;
    // All threads compute it now, before they divide the machines.
    if (!linear && used.fits()) static_cast<void>(used.values());
    used.require_informative();
  }
  require_rows_fit(n, sides.size() * (sizeof(float) + 2 * sizeof(double)),
                   text("the machines for ", sides.size(), " classes"));

  const std::vector<Contest> all = contests(svm.rule);
  if (options.more_to_come) svm.pairs = pairs;
  Matrix<float> weights(all.size(), linear ? gram.features()->width() : 0);
  svm.solutions.resize(all.size());
  Meter meter(progress, "SVM", all.size());
  parallel_while_room(all.size(), [&](size_t m) {
    const Progress curve{.on_iteration = m == 0 ? progress.on_iteration : nullptr};
    SmoProblem problem = problem_of(all[m], sides, labels, costs);
    if (warm != nullptr)
      start_from(warm->solutions.at(m), options.c / warm->c, !options.smo.squared_hinge, problem);
    if (linear) {
      const LinearSvm machine = solve_linear_svm(*gram.features(), problem, options.smo, curve);
      std::ranges::copy(machine.weights, weights.row(m).begin());
      svm.solutions[m] = machine.dual;
    } else {
      svm.solutions[m] =
          pairs ? pairs->solve(all[m].first, all[m].second, problem, options.smo, curve)
                : solve_smo(gram, problem, options.smo, curve);
    }
    meter.advance();
  });
  const auto stopped = std::ranges::find(svm.solutions, false, &SmoSolution::converged);
  if (stopped != svm.solutions.end()) {
    progress.warn(text(std::ranges::count(svm.solutions, false, &SmoSolution::converged), " of ",
                       all.size(), " SVM machines stopped at the cap of ", stopped->iterations,
                       " iterations; scale the data, lower c or raise iterations"));
  }
  svm.machines = dual_expansion(svm, sides, n);
  if (linear) svm.primal = {{}, to_matrix(transposed(weights)), svm.machines.bias, true};
  return svm;
}

}  // namespace mercer
