// Where SMO gets its kernel values: from a stored Gram matrix, or computed and cached.
#pragma once

#include <unordered_map>

#include "mercer/kernels/gram.h"

namespace mercer {

/// The rows of a square block of a stored matrix, gathered when first asked for.
class BlockRows {
 public:
  BlockRows(SharedMatrix values, const Indices& members);

  [[nodiscard]] float diagonal(size_t i) const { return (*values_)(members_[i], members_[i]); }
  /// Valid as long as this object is.
  const float* row(size_t i);

 private:
  SharedMatrix values_;
  std::vector<uint32_t> members_;
  /// Where in members_ each run of consecutive samples starts, and where the last ends.
  std::vector<uint32_t> run_starts_;
  Matrix<float> gathered_;
  std::vector<const float*> rows_;
  size_t used_ = 0;
};

/// The kernel among the samples of one problem, numbered from 0.
class KernelRows {
 public:
  KernelRows(const Gram& gram, Indices samples);

  [[nodiscard]] bool stored() const { return all_ != nullptr; }
  /// `members` are in rising order.
  [[nodiscard]] std::shared_ptr<BlockRows> block(const Indices& members) const;
  /// gradient -= sum over k of amounts[k] K(rows[k], .)
  void subtract(const Indices& rows, const std::vector<double>& amounts,
                std::vector<double>& gradient);

 private:
  /// Brings rows into the cache, in place of those that have lain unused the longest.
  void fetch(const Indices& rows);

  struct CachedRow {
    Buffer<float> values;
    size_t last_use;
  };

  Gram gram_;
  Indices samples_;
  std::shared_ptr<BlockRows> all_;  ///< null unless the Gram matrix is stored
  size_t cache_bytes_;
  std::unordered_map<size_t, CachedRow> cache_;
  size_t clock_ = 0;
};

}  // namespace mercer
