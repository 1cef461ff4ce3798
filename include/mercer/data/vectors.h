// A vector for each sample, whether computed on request, stored as floats or quantized.
#pragma once

#include "mercer/core/progress.h"
#include "mercer/data/lazy_set.h"
#include "mercer/linalg/quantized.h"

namespace mercer {

using SharedMatrix = std::shared_ptr<const Matrix<float>>;
using SharedQuantized = std::shared_ptr<const QuantizedMatrix>;
/// An item's elements, row after row, are one sample's vector.
using VectorSet = LazySet<Matrix<float>>;

inline SharedMatrix share(Matrix<float> matrix) {
  return std::make_shared<Matrix<float>>(std::move(matrix));
}
/// A matrix of one's own: without a copy, if nothing else holds what `share` made.
Matrix<float> unshare(SharedMatrix matrix);

/// Cheap to copy; threads may share it.
class Vectors {
 public:
  Vectors() : floats_(share({})) {}
  Vectors(VectorSet items) : lazy_(std::move(items)) {}
  Vectors(SharedMatrix rows) : floats_(std::move(rows)) {}
  Vectors(SharedQuantized rows) : bytes_(std::move(rows)) {}

  [[nodiscard]] size_t size() const;
  [[nodiscard]] size_t width() const;
  [[nodiscard]] bool in_memory() const { return floats_ || bytes_; }
  [[nodiscard]] bool quantized() const { return bytes_ != nullptr; }
  /// Whether `matrix` would leave the memory budget room for a solver.
  [[nodiscard]] bool fit_as_matrix() const;

  /// A view, which copies no row.
  [[nodiscard]] Vectors picked(const Indices& rows) const;
  /// These rows and no others, side by side in memory. Quantized rows stay quantized.
  [[nodiscard]] Vectors gathered() const;
  /// The same, and never in a caller's array, for rows that a model keeps.
  [[nodiscard]] Vectors lasting() const;

  /// One at a time.
  [[nodiscard]] VectorSet items() const;
  /// One row: in place if it is stored as floats, and otherwise in `scratch`.
  [[nodiscard]] std::span<const float> row(size_t i, Matrix<float>& scratch) const;
  /// All at once.
  [[nodiscard]] SharedMatrix matrix(const Progress& progress = {}) const;
  /// For rows too many to restore or copy at once: visit(first row, rows).
  void for_batches(const std::function<void(size_t, ConstView<float>)>& visit) const;
  /// A copy in memory, after change(rows) has run on each part of it.
  [[nodiscard]] SharedMatrix changed(const std::function<void(View<float>)>& change) const;
  /// For the routines that multiply bytes. Null unless the rows are quantized.
  [[nodiscard]] SharedQuantized bytes() const;

  /// v X, and v X^T, for a few rows v.
  [[nodiscard]] Matrix<float> combinations(ConstView<float> v) const;
  [[nodiscard]] Matrix<float> projections(ConstView<float> v) const;
  /// As for a matrix (rows.h). Products of quantized rows are exact, so those need none.
  [[nodiscard]] std::vector<float> dominant_offset() const;

  void fields(auto& archive) {
    SharedQuantized quantized = bytes();
    SharedMatrix floats = quantized ? nullptr : matrix();
    archive(quantized, floats);
    require(!quantized != !floats, "vectors must be held in one way");
    if (archive.reading()) *this = quantized ? Vectors(quantized) : Vectors(floats);
  }

 private:
  // Just one of these three holds the rows.
  VectorSet lazy_;
  SharedMatrix floats_;
  SharedQuantized bytes_;
  std::shared_ptr<const Indices> picked_;  ///< null means all of them
};

/// Computes rows [begin, end) in parallel, and calls take(i, row i). Refuses a row that has not
/// `width` finite values.
void visit_rows(const Vectors& x, size_t begin, size_t end, size_t width, Meter& meter,
                const std::function<void(size_t, std::span<const float>)>& take);

}  // namespace mercer
