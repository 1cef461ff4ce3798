// The Gram matrix of a training set, which is all that a solver sees of the data, and the form of
// what solvers return.
#pragma once

#include <memory>
#include <variant>

#include "mercer/core/random.h"
#include "mercer/kernels/kernel.h"

namespace mercer {

using SharedMatrix = std::shared_ptr<const Matrix<float>>;
using SharedQuantized = std::shared_ptr<const QuantizedMatrix>;

inline SharedMatrix share(Matrix<float> matrix) {
  return std::make_shared<Matrix<float>>(std::move(matrix));
}

/// Stored whole when it fits the memory budget, and computed in blocks otherwise. Cheap to copy;
/// threads may share it.
class Gram {
 public:
  using Rows = std::variant<SharedMatrix, SharedQuantized>;

  /// Precomputed values.
  explicit Gram(Matrix<float> values);
  Gram(const Kernel& kernel, ConstView<float> x);
  /// From rows that are already embedded. `sums` may supply their pairwise sums when first needed.
  Gram(Kernel kernel, Rows embedded, std::function<Matrix<float>()> sums);

  [[nodiscard]] size_t size() const;
  /// Whether a solver should ask for `values` rather than for blocks.
  [[nodiscard]] bool fits() const;
  static bool fits(size_t size);
  /// The whole matrix, computed on first use.
  [[nodiscard]] const Matrix<float>& values() const;
  [[nodiscard]] Matrix<float> block(const Indices& rows, const Indices& cols) const;
  /// Whole rows.
  [[nodiscard]] Matrix<float> rows(const Indices& wanted) const;
  /// The Gram matrix of some of the samples.
  [[nodiscard]] Gram subset(const Indices& samples) const;
  /// v K, for a few rows v, without storing K.
  [[nodiscard]] Matrix<float> times(ConstView<float> v) const;
  /// The length of the rows x for which this is x x^T, if the kernel is linear; otherwise 0.
  [[nodiscard]] size_t feature_count() const;
  /// Those rows, unless they are quantized; otherwise null.
  [[nodiscard]] const Matrix<float>* features() const;

  /// Refuses a matrix in which rounding has swallowed the differences between the samples.
  void require_informative() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// Functions f_j(x) = sum over i of coefficients(i, j) k(x, x_support[i]) + bias[j].
struct Expansion {
  Indices support;
  Matrix<float> coefficients;
  std::vector<float> bias;
  /// Set by a solver that worked on Gram::features: then f(x) = x coefficients + bias.
  bool primal = false;

  /// From a row of coefficients per training sample. Rows of zeros are left out.
  static Expansion from_dense(const Matrix<float>& dense, std::vector<float> bias);

  /// f for samples given by their kernel values with every training sample (or, if `primal`, by
  /// their features).
  [[nodiscard]] Matrix<float> evaluate(ConstView<float> samples) const;
  /// f for the samples `rows` of a Gram matrix, whose samples `trained_on` the solver saw.
  [[nodiscard]] Matrix<float> evaluate(const Gram& gram, const Indices& rows,
                                       const Indices& trained_on) const;

  void fields(auto& archive) { archive(support, coefficients, bias, primal); }
};

}  // namespace mercer
