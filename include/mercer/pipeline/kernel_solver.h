// Steps that take a kernel. Each finds an Expansion on the Gram matrix, and keeps it as a kernel
// machine: one for each term, if the kernel is a sum.
#pragma once

#include "mercer/kernels/machine.h"
#include "mercer/pipeline/kernel_samples.h"
#include "mercer/pipeline/stage.h"

namespace mercer {

class KernelSolver : public Learner {
 public:
  explicit KernelSolver(Learns learns = Learns::from_labels) : Learner(learns) {}

  Data fit(const Data& data, Context& context, const Step* earlier) override;
  Data trial(const Data& data, Context& context) final;
  Data apply(const Data& data, Context& context) const final;
  void archive(Archive& archive) override;
  /// Before any work: refuses more rows than it could solve for.
  virtual void require_room(size_t /*rows*/, bool /*linear_kernel*/) const {}
  /// Before `load`: the machines with their kernels, which a file cannot hold.
  void expect(std::vector<KernelMachine> machines);

 protected:
  /// `rows` gives the labels, the copies and the key of the Gram matrix's samples.
  virtual Expansion solve(const Gram& gram, const Data& rows, Context& context) = 0;
  /// From the expansion's values to the step's output.
  [[nodiscard]] virtual Matrix<float> finished(Matrix<float> values) const { return values; }

 private:
  /// Beside the machine, what lets it find its pairwise sums in the cache. That is not saved.
  struct Part {
    Matrix<float> operator()(const KernelTerm& term, Context& context) const;

    KernelMachine machine;
    uint64_t rows_key = 0;  ///< of the machine's rows, if they are long and all the training rows
    /// The training rows, if they were a fold that shares a table, and the support among them.
    uint64_t whole_key = 0, fold_key = 0;
    Indices fold{}, support{};
  };

  std::vector<Part> parts_;
};

/// Format version 1 kept a machine, less its bias, after the fields of its kernel.
KernelMachine read_version_1_machine(const FittedKernel& kernel, Archive& archive);

}  // namespace mercer
