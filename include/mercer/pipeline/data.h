// What flows between stages.
//
// Samples are computed when asked for, so descriptors stream. A Data may be a selection of rows
// from a larger whole: a stage that learns nothing then runs on the whole, once for all folds.
#pragma once

#include "mercer/io/dataset.h"
#include "mercer/kernels/gram.h"
#include "mercer/pipeline/context.h"

namespace mercer {

enum class Kind { images, descriptors, vectors, kernel, scores };

std::string_view name(Kind kind);
Kind kind_of(const Dataset& dataset);
uint64_t digest_of(const Labels& labels);

/// What will be asked for again, and so is worth holding in memory.
enum class Reuse {
  nothing,
  whole,       ///< by the other folds
  everything,  ///< by the other candidates of a search
};

class Data;
class HeldSets;
struct KernelTerm;

/// Samples as a kernel sees them; kernel_samples.h has the functions that make and use them.
struct KernelSamples {
  using Visit = std::function<void(const KernelTerm&)>;

  size_t rows;
  /// A kernel is a sum of terms, whose rows are in memory for one visit only.
  std::function<void(const Visit&)> for_terms;
  std::function<Gram()> gram;
  [[nodiscard]] size_t size() const { return rows; }
};

/// What a combinator's chains made of the same samples.
struct MemberOutputs {
  size_t rows;
  LazySet<Data> outputs;
  [[nodiscard]] size_t size() const { return rows; }
};

/// Cheap to copy. It computes through the Context that made it, and must not outlive that.
class Data {
 public:
  /// Class scores are vectors too.
  using Samples = std::variant<ImageSet, DescriptorSets, Vectors, KernelSamples, MemberOutputs>;

  Data() : Data(Vectors(), 0) {}
  /// Equal keys must mean equal samples.
  Data(Samples samples, uint64_t key);
  explicit Data(const Dataset& dataset);

  [[nodiscard]] size_t size() const;
  [[nodiscard]] uint64_t key() const { return key_; }
  [[nodiscard]] Kind kind() const { return static_cast<Kind>(source_->samples.index()); }

  [[nodiscard]] Data picked(const Indices& rows) const;
  /// The rows of the whole, if this is a selection.
  [[nodiscard]] const Indices* selection() const { return rows_.get(); }
  /// What this was picked from, without any labels.
  [[nodiscard]] Data whole() const;
  /// An input's selection as a whole of its own, so that no stage computes the other rows.
  [[nodiscard]] Data alone() const;
  [[nodiscard]] Data unlabelled() const;
  /// The unchanged view of each image.
  [[nodiscard]] Data originals() const;
  /// The samples' numbers, counted from Dataset::first_row. Empty once a stage has changed them.
  [[nodiscard]] Indices input_rows() const;
  /// Without those numbers.
  [[nodiscard]] Data anonymous() const;
  /// For a stage that learns from a sample: costly descriptors that are read through the result
  /// are held until they are read through this.
  [[nodiscard]] Data holding() const;

  [[nodiscard]] ImageSet images() const;
  [[nodiscard]] DescriptorSets descriptors() const;
  [[nodiscard]] KernelSamples kernel() const;
  [[nodiscard]] LazySet<Data> members() const;
  /// The vectors, in memory or not. Descriptor sets are concatenated.
  [[nodiscard]] Vectors rows(Context& context) const;
  /// One at a time.
  [[nodiscard]] VectorSet vectors(Context& context) const { return rows(context).items(); }
  /// The vectors, in memory. They are computed only once.
  [[nodiscard]] Vectors stored(Context& context, bool worth_disk = true) const;
  [[nodiscard]] SharedMatrix matrix(Context& context, bool worth_disk = true) const {
    return stored(context, worth_disk).matrix();
  }
  /// The mean vector of each run of `count` rows.
  [[nodiscard]] VectorSet averaged(size_t count, Context& context) const;

  /// Where a result computed from these samples is worth keeping.
  [[nodiscard]] Keep keep() const {
    return {.in_memory = reuse == Reuse::everything || (reuse == Reuse::whole && !rows_)};
  }

  Labels labels;      ///< of training rows
  size_t copies = 1;  ///< runs of so many rows are views of one image
  Reuse reuse = Reuse::nothing;

 private:
  struct Source {
    Samples samples;
    uint64_t key;
    std::optional<Vectors> stored{};
    std::shared_ptr<HeldSets> held{};
  };

  template <class Set>
  [[nodiscard]] Set selected(const Set& all) const {
    return rows_ ? all.picked(*rows_) : all;
  }
  [[nodiscard]] Vectors all_vectors() const;

  std::shared_ptr<Source> source_;
  std::shared_ptr<const Indices> rows_, input_rows_;
  uint64_t key_ = 0;
};

}  // namespace mercer
