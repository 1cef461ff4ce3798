// What flows between stages.
//
// Samples are computed when asked for, so descriptors stream. A Data may be a selection of rows
// from a larger whole: a stage that learns nothing then runs on the whole, once for all folds.
#pragma once

#include "mercer/io/dataset.h"
#include "mercer/linalg/quantized.h"
#include "mercer/pipeline/context.h"

namespace mercer {

enum class Kind { images, descriptors, vectors, kernel, scores };

std::string_view name(Kind kind);
Kind kind_of(const Dataset& dataset);

/// An item's elements, row after row, are one sample's vector.
using VectorSet = LazySet<Matrix<float>>;

class KernelStep;

/// A kernel among training rows, and the step that can extend it to others.
struct TrainingKernel {
  Gram gram;
  std::shared_ptr<KernelStep> step;
};

/// Cheap to copy.
class Data {
 public:
  using Samples = std::variant<ImageSet, DescriptorSets, VectorSet, SharedMatrix, SharedQuantized,
                               TrainingKernel>;

  Data() = default;
  /// Equal keys must mean equal samples.
  Data(Samples samples, uint64_t key);
  explicit Data(const Dataset& dataset);

  [[nodiscard]] size_t size() const;
  [[nodiscard]] uint64_t key() const { return key_; }

  [[nodiscard]] Data picked(const Indices& rows) const;
  /// What this was picked from, without any labels.
  [[nodiscard]] Data whole() const;
  /// The rows of the whole, if this is a selection.
  [[nodiscard]] const Indices* selection() const { return rows_.get(); }
  /// The mean vector of each run of `count` rows.
  [[nodiscard]] VectorSet averaged(size_t count, Context& context) const;

  /// The whole's samples, if they are held as a T.
  template <class T>
  [[nodiscard]] const T* held_as() const {
    return std::get_if<T>(&source_->samples);
  }

  [[nodiscard]] ImageSet images() const;
  [[nodiscard]] DescriptorSets descriptors() const;
  /// Descriptor sets are concatenated.
  [[nodiscard]] VectorSet vectors(Context& context) const;
  /// The vectors, all at once. They are computed only once.
  [[nodiscard]] SharedMatrix matrix(Context& context, bool worth_disk = true) const;
  /// Null unless the vectors are quantized.
  [[nodiscard]] SharedQuantized quantized() const;
  /// The vectors in batches, for rows too many to restore or copy at once: visit(first row, rows).
  void for_batches(Context& context,
                   const std::function<void(size_t, ConstView<float>)>& visit) const;

  /// Where a result computed from these samples is worth keeping.
  [[nodiscard]] Keep keep(const Context& context) const {
    return {.in_memory = (serves_folds && !rows_) || context.tuning};
  }

  Labels labels;              ///< of training rows
  size_t copies = 1;          ///< runs of so many rows are views of one image
  bool serves_folds = false;  ///< the whole will be asked for again

 private:
  struct Source {
    Samples samples;
    uint64_t key;
    SharedMatrix collected{};
  };

  std::shared_ptr<Source> source_;
  std::shared_ptr<const Indices> rows_;
  uint64_t key_ = 0;
};

}  // namespace mercer
