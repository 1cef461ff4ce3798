// Steps that give a kernel.
//
// Training yields a Gram matrix. The next step solves on it and hands back its Expansion; from then
// on the kernel step evaluates that expansion, less its bias, for any rows.
#pragma once

#include "mercer/pipeline/stage.h"

namespace mercer {

class KernelStep : public Learner {
 public:
  virtual void expand(const Expansion& expansion, Context& context) = 0;
  /// Moves the training rows out of memory until `expand` needs them.
  virtual void park(Context& /*context*/) {}

 protected:
  Data kernel_output(const Data& input, Gram gram) {
    return output(input, TrainingKernel{std::move(gram),
                                        std::static_pointer_cast<KernelStep>(shared_from_this())});
  }
};

/// A Kernel of vectors. It keeps the support rows or, if linear, a weight vector per output.
class VectorKernelStep : public KernelStep {
 public:
  void expand(const Expansion& expansion, Context& context) override;
  void park(Context& context) override;

 protected:
  /// `typical` is typical_pairwise of the training rows, for widths left at auto. Only the kernel's
  /// shape may depend on it.
  [[nodiscard]] virtual Kernel kernel(double typical) const = 0;

  Data fit(const Data& data, Context& context) override;
  Data apply(const Data& data, Context& context) const override;
  void archive(Archive& archive) override {
    archive(typical_, origin_, rows_, byte_rows_, byte_rows_key_, coefficients_);
  }

 private:
  [[nodiscard]] Kernel fitted_kernel() const;
  [[nodiscard]] SharedMatrix embedded(const Data& data, Context& context) const;
  [[nodiscard]] bool uses_bytes(const Data& data) const;
  /// The pairwise sums among all rows of `data`.
  SharedMatrix table(const Data& data, Context& context) const;
  [[nodiscard]] Matrix<float> sums(const Data& data, Context& context) const;
  [[nodiscard]] Gram training_gram(const Data& data, Context& context) const;
  [[nodiscard]] Matrix<float> from_byte_rows(const Data& data, Context& context) const;

  double typical_ = 1;
  std::vector<float>
      origin_;          ///< subtracted first, if rows far from zero would blur a linear kernel
  Matrix<float> rows_;  ///< support rows, or weight vectors
  SharedQuantized byte_rows_;  ///< the training rows instead, if they came quantized
  uint64_t byte_rows_key_ = 0;
  Matrix<float> coefficients_;  ///< empty with weight vectors

  // Not saved.
  Data training_;
  std::function<Data()> parked_;
  bool shares_table_ = false;  ///< training rows were picked from a whole whose table is kept
  uint64_t whole_key_ = 0;
  Indices support_in_whole_;
};

}  // namespace mercer
