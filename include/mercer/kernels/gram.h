// The Gram matrix of a training set, which is all that a solver sees of the data.
#pragma once

#include "mercer/core/once.h"
#include "mercer/kernels/kernel.h"

namespace mercer {

/// Stored whole once a solver asks for `values`, and computed in blocks until then. Cheap to copy;
/// threads may share it.
class Gram {
 public:
  using Blocks = std::function<Matrix<float>(const Indices& rows, const Indices& cols)>;
  using Lookup = std::function<Matrix<float>(const Indices& samples)>;

  /// Precomputed values.
  explicit Gram(Matrix<float> values) : Gram(share(std::move(values))) {}
  explicit Gram(const SharedMatrix& values);
  /// A kernel on samples of any type. `blocks` may be called from several threads at once.
  Gram(size_t size, const Blocks& blocks);
  /// Owns a copy of the rows.
  Gram(const Kernel& kernel, ConstView<float> x);
  /// Owns rows that are already embedded. `whole` may know a quicker way to all the values, and
  /// `among` to those among some of the samples.
  Gram(const Kernel& kernel, const Vectors& embedded, std::function<SharedMatrix()> whole = {},
       Lookup among = {});

  [[nodiscard]] size_t size() const { return size_; }
  /// Whether a solver should ask for `values` rather than for blocks.
  [[nodiscard]] bool fits() const { return fits(size_) || stored(); }
  [[nodiscard]] bool stored() const { return values_.ready(); }
  static bool fits(size_t size);
  /// The whole matrix, computed on first use.
  [[nodiscard]] const Matrix<float>& values() const { return *values_(); }
  [[nodiscard]] Matrix<float> block(const Indices& rows, const Indices& cols) const;
  /// Whole rows.
  [[nodiscard]] Matrix<float> rows(const Indices& wanted) const;
  /// The Gram matrix of some of the samples: values if this is stored, and otherwise a view.
  [[nodiscard]] Gram subset(const Indices& samples) const;
  /// The same as values in any case.
  [[nodiscard]] Gram stored_subset(const Indices& samples) const;
  /// The rows x for which this is x x^T, if the kernel is linear; otherwise null.
  [[nodiscard]] const Vectors* features() const;

  /// Refuses a matrix in which rounding has swallowed the differences between the samples.
  void require_informative() const;

 private:
  struct Owned;

  size_t size_;
  Blocks blocks_;
  Once<SharedMatrix> values_;
  std::shared_ptr<const Owned> owned_;  ///< null without rows
};

}  // namespace mercer
