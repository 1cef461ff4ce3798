#include "mercer/pipeline/kernel_solver.h"

#include "mercer/kernels/diagnosis.h"
#include "mercer/linalg/rows.h"

namespace mercer {

Data KernelSolver::fit(const Data& data, Context& context, const Step* /*earlier*/) {
  const KernelSamples samples = data.kernel();
  const Gram gram = samples.gram();
  const Expansion solution = solve(gram, data, context);
  // A search is meant to try bad widths, and says so by their scores.
  if (data.reuse != Reuse::everything) context.progress.warn(diagnose(gram));
  samples.for_terms([&](const KernelTerm& term) {
    const Timings::Scope scope(context.timings, term.kernel.function.name);
    Expansion share = solution;
    simd::scale(share.coefficients.flat(), static_cast<float>(term.weight));
    if (!parts_.empty()) share.bias.clear();
    Part& part = parts_.emplace_back();
    const Indices* fold = term.rows.selection();
    if (term.kernel.precomputed) {
      part.machine = KernelMachine(term.kernel.function);
      part.machine.expansion = std::move(share);
      if (fold != nullptr) part.machine.expansion.support = pick(*fold, solution.support);
      return;
    }
    part.machine = {term.kernel.shifted(), term.rows.stored(context), std::move(share)};
    const KernelMachine& machine = part.machine;
    if (machine.rows.size() == data.size() && machine.has_long_rows() && !machine.kernel.embed &&
        !machine.kernel.between)
      part.rows_key = term.rows.key();
    if (machine.rows.size() > 0 && shares_table(term)) {
      part.whole_key = term.rows.whole().key();
      part.fold_key = term.rows.key();
      part.fold = *fold;
      part.support = solution.support;
    }
  });
  if (gives_scores()) return {};
  const Indices all = all_indices(data.size());
  Matrix<float> values =
      solution.support == all ? solution.combine(gram.values()) : solution.evaluate(gram, all, all);
  return {share(finished(std::move(values))), key_of(output_key(data), "own")};
}

Data KernelSolver::trial(const Data& data, Context& context) {
  const Split split = calibration_split(data, context.seed);
  const Gram gram = data.kernel().gram();
  const Expansion solution =
      solve(gram.subset(split.training), data.picked(split.training), context);
  const Indices wanted = gives_scores() ? split.held_out : all_indices(data.size());
  return output(data, share(finished(solution.evaluate(gram, wanted, split.training))));
}

Matrix<float> KernelSolver::Part::operator()(const KernelTerm& term, Context& context) const {
  const Timings::Scope scope(context.timings, machine.kernel.name);
  const Data& rows = term.rows;
  if (rows.selection() != nullptr && !fold.empty() && rows.whole().key() == whole_key) {
    const SharedMatrix table = pairwise_table(term.kernel, rows.whole(), context);
    const SharedMatrix with_fold = context.cache.remember(
        key_of(term.kernel.key, rows.key(), fold_key), "", {rows.keep().in_memory, false},
        [&] { return machine.kernel.shaped(pick_block(*table, *rows.selection(), fold)); });
    Expansion on_fold = machine.expansion;
    on_fold.support = support;
    return on_fold.evaluate(*with_fold);
  }
  if (rows_key == 0 || !Gram::fits(std::max(rows.size(), machine.rows.size())))
    return machine(rows.stored(context), context.progress);
  const Pairing pairing = machine.kernel.pairing;
  return machine.from_sums(unshare(context.cache.remember(
      key_of(rows.key(), rows_key, static_cast<int>(pairing)), "pairwise", rows.keep(), [&] {
        return pairwise(pairing, machine.kernel.embedded(rows.stored(context)), machine.rows);
      })));
}

Data KernelSolver::apply(const Data& data, Context& context) const {
  Matrix<float> total;
  size_t next = 0;
  data.kernel().for_terms([&](const KernelTerm& term) {
    Matrix<float> values = parts_.at(next++)(term, context);
    if (next > 1) {
      require(values.cols() == total.cols(),
              "the kernels of the sum give different numbers of outputs");
      simd::add_scaled(values.flat(), 1, total.flat());
    }
    total = std::move(values);
  });
  require(all_finite(total), name(), " overflows on these rows; the data needs scaling");
  return output(data, share(finished(std::move(total))));
}

void KernelSolver::expect(std::vector<KernelMachine> machines) {
  for (KernelMachine& machine : machines) parts_.push_back({std::move(machine)});
}

void KernelSolver::archive(Archive& archive) {
  if (archive.version() == 1) return archive(parts_.at(0).machine.expansion.bias);
  for (Part& part : parts_) archive(part.machine);
}

}  // namespace mercer
