#include "kernel_rows.h"

#include "mercer/core/parallel.h"
#include "mercer/simd/simd.h"

namespace mercer {
namespace {

/// It borrows the values.
std::shared_ptr<BlockRows> block_of_stored(const Gram& gram, const Indices& members) {
  return std::make_shared<BlockRows>(SharedMatrix(SharedMatrix(), &gram.values()), members);
}

}  // namespace

BlockRows::BlockRows(SharedMatrix values, const Indices& members)
    : values_(std::move(values)), members_(members.begin(), members.end()), rows_(members.size()) {
  for (uint32_t k = 0; k <= members.size(); ++k) {
    if (k == 0 || k == members.size() || members[k] != members[k - 1] + 1) run_starts_.push_back(k);
  }
  if (members == all_indices(members.size())) {
    for (size_t i = 0; i < members.size(); ++i) rows_[i] = values_->row(i).data();
  } else {
    gathered_ = Matrix<float>::uninitialized(members.size(), members.size());
  }
}

const float* BlockRows::row(size_t i) {
  if (rows_[i] == nullptr) {
    float* row = gathered_.row(used_++).data();
    const float* whole = values_->row(members_[i]).data();
    // Long runs, such as two sorted classes, are quicker copied than gathered.
    if (32 * run_starts_.size() > members_.size()) {
      simd::routines().gather(row, whole, members_.data(), members_.size());
    } else {
      for (size_t r = 0; r + 1 < run_starts_.size(); ++r) {
        const size_t first = run_starts_[r];
        std::copy_n(whole + members_[first], run_starts_[r + 1] - first, row + first);
      }
    }
    rows_[i] = row;
  }
  return rows_[i];
}

KernelRows::KernelRows(const Gram& gram, Indices samples)
    : gram_(gram.fits() ? gram : gram.subset(samples)),
      samples_(std::move(samples)),
      all_(gram.fits() ? block_of_stored(gram_, samples_) : nullptr),
      cache_bytes_(std::min(memory_budget() / 4, memory_left() / 3) / configured_threads()) {}

std::shared_ptr<BlockRows> KernelRows::block(const Indices& members) const {
  if (stored())
    return members.size() == samples_.size() ? all_
                                             : block_of_stored(gram_, pick(samples_, members));
  return std::make_shared<BlockRows>(share(gram_.block(members, members)),
                                     all_indices(members.size()));
}

void KernelRows::fetch(const Indices& rows) {
  ++clock_;
  Indices missing;
  for (const size_t row : rows) {
    const auto [entry, added] = cache_.try_emplace(row);
    entry->second.last_use = clock_;
    if (added) missing.push_back(row);
  }
  const size_t capacity = std::max(rows.size(), cache_bytes_ / (samples_.size() * sizeof(float)));
  while (cache_.size() > capacity) {
    cache_.erase(std::ranges::min_element(cache_, {},
                                          [](const auto& entry) { return entry.second.last_use; }));
  }
  if (missing.empty()) return;
  const Matrix<float> values = gram_.rows(missing);
  for (size_t k = 0; k < missing.size(); ++k)
    cache_[missing[k]].values = Buffer<float>(values.row(k));
}

void KernelRows::subtract(const Indices& rows, const std::vector<double>& amounts,
                          std::vector<double>& gradient) {
  constexpr size_t batch = 512;
  for (size_t k = 0; k < rows.size(); ++k) {
    if (!stored() && k % batch == 0) fetch({&rows[k], &rows[k] + std::min(batch, rows.size() - k)});
    const float* row = stored() ? all_->row(rows[k]) : cache_[rows[k]].values.data();
    simd::wide_add_scaled(gradient, -amounts[k], {row, gradient.size()});
  }
}

}  // namespace mercer
