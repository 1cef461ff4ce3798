// Steps that give a kernel. They learn only its width; the solver that follows keeps any rows.
#pragma once

#include "mercer/pipeline/kernel_samples.h"
#include "mercer/pipeline/stage.h"

namespace mercer {

class KernelStep : public Learner {
 public:
  KernelStep() : Learner(Learns::from_rows) {}

  [[nodiscard]] virtual FittedKernel fitted() const = 0;
  Data apply(const Data& data, Context& context) const override;
};

/// A Kernel of vectors.
class VectorKernelStep : public KernelStep {
 public:
  [[nodiscard]] FittedKernel fitted() const final { return {kernel(typical_), origin_}; }
  void archive(Archive& archive) override { archive(typical_, origin_); }

 protected:
  /// `typical` is typical_pairwise of the training rows, for widths left at auto. Only the kernel's
  /// shape may depend on it.
  [[nodiscard]] virtual Kernel kernel(double typical) const = 0;
  /// False if its options leave no width at auto.
  [[nodiscard]] virtual bool uses_typical() const { return true; }
  void learn(const Data& data, Context& context) override;

  double typical_ = 1;

 private:
  std::vector<float> origin_;
};

}  // namespace mercer
