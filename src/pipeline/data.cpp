#include "mercer/pipeline/data.h"

#include <array>

#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

template <class Item>
size_t count_of(const LazySet<Item>& set) {
  return set.size();
}
template <class Rows>
size_t count_of(const std::shared_ptr<const Rows>& rows) {
  return rows->rows();
}
size_t count_of(const TrainingKernel& kernel) { return kernel.gram.size(); }

VectorSet rows_of(const SharedMatrix& matrix) {
  return {matrix->rows(),
          [matrix](size_t i) { return Matrix<float>(matrix->row_range(i, i + 1)); }};
}

}  // namespace

std::string_view name(Kind kind) {
  return std::array{"images", "descriptors", "vectors", "a kernel",
                    "class scores"}[static_cast<size_t>(kind)];
}

Kind kind_of(const Dataset& dataset) { return static_cast<Kind>(dataset.samples.index()); }

Data::Data(Samples samples, uint64_t key)
    : source_(std::make_shared<Source>(Source{std::move(samples), key})), key_(key) {}

Data::Data(const Dataset& dataset)
    : Data(std::visit([](const auto& samples) { return Samples(samples); }, dataset.samples),
           dataset.digest) {
  labels = dataset.labels;
}

size_t Data::size() const {
  return rows_
             ? rows_->size()
             : std::visit([](const auto& samples) { return count_of(samples); }, source_->samples);
}

Data Data::picked(const Indices& rows) const {
  Data part = *this;
  part.rows_ = std::make_shared<const Indices>(rows_ ? pick(*rows_, rows) : rows);
  part.key_ = key_of(source_->key, hash_of(bytes_of(std::span(*part.rows_))));
  if (labels.size() > 0) part.labels = labels.picked(rows);
  return part;
}

Data Data::whole() const {
  Data all;
  all.source_ = source_;
  all.key_ = source_->key;
  all.copies = copies;
  all.serves_folds = serves_folds;
  return all;
}

ImageSet Data::images() const {
  const auto& all = std::get<ImageSet>(source_->samples);
  return rows_ ? all.picked(*rows_) : all;
}

DescriptorSets Data::descriptors() const {
  const auto& all = std::get<DescriptorSets>(source_->samples);
  return rows_ ? all.picked(*rows_) : all;
}

VectorSet Data::vectors(Context& context) const {
  if (rows_) {
    if (held_as<SharedQuantized>() == nullptr) static_cast<void>(whole().matrix(context));
    return whole().vectors(context).picked(*rows_);
  }
  if (source_->collected) return rows_of(source_->collected);
  if (const auto* matrix = held_as<SharedMatrix>()) return rows_of(*matrix);
  if (const auto* lazy = held_as<VectorSet>()) return *lazy;
  if (const auto* bytes = held_as<SharedQuantized>())
    return {size(), [rows = *bytes](size_t i) { return rows->restored(i, i + 1); }};
  return descriptors().map([](DescriptorSet set) { return std::move(set.values); });
}

SharedMatrix Data::matrix(Context& context, bool worth_disk) const {
  if (const SharedQuantized bytes = quantized()) return share(bytes->restored(0, size()));
  if (rows_) return share(pick_rows(*whole().matrix(context, worth_disk), *rows_));
  if (const auto* matrix = held_as<SharedMatrix>()) return *matrix;
  if (!source_->collected) {
    source_->collected =
        context.cache.remember(key_, "vectors", {keep(context).in_memory, worth_disk}, [&] {
          Matrix<float> rows = collect_rows(vectors(context), context.progress);
          require(rows.cols() > 0,
                  "the images give no descriptors; encode them with bow or fisher");

          return rows;
        });
  }
  return source_->collected;
}

SharedQuantized Data::quantized() const {
  const auto* all = held_as<SharedQuantized>();
  if (all == nullptr) return nullptr;
  return rows_ ? std::make_shared<const QuantizedMatrix>((*all)->picked(*rows_)) : *all;
}

void Data::for_batches(Context& context,
                       const std::function<void(size_t, ConstView<float>)>& visit) const {
  const auto* bytes = held_as<SharedQuantized>();
  const SharedMatrix floats = bytes != nullptr ? nullptr : whole().matrix(context);
  const size_t batch =
      bytes != nullptr ? 48 : 960;  // Restored rows are used while still in the cache.
  for (size_t begin = 0; begin < size(); begin += batch) {
    const size_t end = std::min(size(), begin + batch);
    if (!rows_) {
      visit(begin, floats ? floats->row_range(begin, end) : (*bytes)->restored(begin, end));
      continue;
    }
    const Indices rows(rows_->data() + begin, rows_->data() + end);
    visit(begin,
          floats ? pick_rows(*floats, rows) : (*bytes)->picked(rows).restored(0, rows.size()));
  }
}

VectorSet Data::averaged(size_t count, Context& context) const {
  return {size() / count, [count, all = vectors(context)](size_t i) {
            Matrix<float> mean = all[i * count];
            for (size_t k = 1; k < count; ++k) {
              const Matrix<float> other = all[i * count + k];
              require(other.flat().size() == mean.flat().size(),
                      "the views of an image give vectors of different lengths");
              simd::add_scaled(mean.flat(), 1, other.flat());
            }
            simd::scale(mean.flat(), 1.0F / count);
            return mean;
          }};
}

}  // namespace mercer
