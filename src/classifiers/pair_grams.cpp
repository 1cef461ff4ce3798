#include "pair_grams.h"

#include "mercer/linalg/product.h"

namespace mercer {
namespace {

/// SMO computes the kernel rows of the support vectors alone, but each in whole. Blocks serve
/// twice, by symmetry, so they are cheaper if many rows are support vectors. A small problem tells.
bool has_much_support(const Gram& gram, const SmoProblem& problem, SmoOptions options) {
  constexpr size_t pilot_size = 800;
  const size_t n = problem.samples.size();
  if (n < 3 * pilot_size) return true;
  Indices some = all_indices(pilot_size);
  for (size_t& i : some) i = i * (n - 1) / (pilot_size - 1);
  options.iterations = 20 * pilot_size;
  const SmoSolution pilot = solve_smo(
      gram.subset(pick(problem.samples, some)),
      {all_indices(pilot_size), pick(problem.targets, some), pick(problem.costs, some)}, options);
  return std::ranges::count(pilot.beta, 0) < 0.6 * pilot_size;
}

}  // namespace

PairGrams::PairGrams(const Gram& gram, const std::vector<Indices>& sides)
    : gram_(gram), sides_(sides) {
  Indices sorted;
  size_t squares = 0;
  for (const Indices& side : sides) {
    sorted.append_range(side);
    squares += side.size() * side.size();
  }
  const size_t n = gram.size();
  if (!gram.fits() && Gram::fits(static_cast<size_t>(std::sqrt(squares)))) {
    for (const Indices& side : sides) own_.push_back(gram.subset(side));
  } else if (gram.fits() && sides.size() > 2 && 3 * n * n * sizeof(float) < memory_left()) {
    // Sorted by class, a pair's kernel rows are two runs, which are far quicker to gather.
    gram_ = gram.stored_subset(sorted);
    for (size_t first = 0; Indices& side : sides_) {
      side = index_range(first, first + side.size());
      first += side.size();
    }
  }
}

Scratch PairGrams::spare_room(size_t rows) const {
  const std::lock_guard lock(spares_mutex_);
  if (spares_.empty()) return {};
  Scratch room = std::move(spares_.back());
  spares_.pop_back();
  if (memory_left() < 2 * rows * rows * sizeof(float)) spares_.clear();
  return room;
}

Gram PairGrams::assembled(size_t a, size_t b, Scratch& room) const {
  const size_t first = sides_[a].size(), second = sides_[b].size();
  const View<float> k = room.view(first + second, first + second);
  copy<float>(own_[a].values(), k.block(0, 0, first, first));
  copy<float>(own_[b].values(), k.block(first, first, second, second));
  const Matrix<float> across = gram_.block(sides_[a], sides_[b]);
  copy<float>(across, k.block(0, first, first, second));
  copy<float>(transposed(across), k.block(first, 0, second, first));
  return Gram(Matrix<float>::borrowing(k.data(), k.rows(), k.cols()));
}

SmoSolution PairGrams::solve(size_t a, size_t b, SmoProblem problem, const SmoOptions& options,
                             const Progress& progress) const {
  problem.samples = sides_[a];
  problem.samples.append_range(sides_[b]);
  const size_t n = problem.samples.size();
  if (own_.empty() || !Gram::fits(n) || !has_much_support(gram_, problem, options))
    return solve_smo(gram_, problem, options, progress);
  problem.samples = all_indices(n);
  Scratch room = spare_room(n);
  SmoSolution solution = solve_smo(assembled(a, b, room), problem, options, progress);
  const std::lock_guard lock(spares_mutex_);
  spares_.push_back(std::move(room));
  return solution;
}

}  // namespace mercer
