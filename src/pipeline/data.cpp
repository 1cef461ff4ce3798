#include "mercer/pipeline/data.h"

#include <array>

#include "held_sets.h"
#include "mercer/pipeline/kernel_samples.h"
#include "mercer/simd/simd.h"

namespace mercer {

std::string_view name(Kind kind) {
  return std::array{"images", "descriptors", "vectors", "a kernel",
                    "class scores"}[static_cast<size_t>(kind)];
}

Kind kind_of(const Dataset& dataset) { return static_cast<Kind>(dataset.samples.index()); }

uint64_t digest_of(const Labels& labels) {
  return key_of(labels.class_count(), hash_of(bytes_of(std::span(labels.classes))),
                hash_of(bytes_of(std::span(labels.groups))),
                hash_of(bytes_of(labels.targets.flat())));
}

Data::Data(Samples samples, uint64_t key)
    : source_(std::make_shared<Source>(Source{std::move(samples), key})), key_(key) {}

Data::Data(const Dataset& dataset)
    : Data(std::visit([](const auto& samples) { return Samples(samples); }, dataset.samples),
           dataset.digest) {
  labels = dataset.labels;
  input_rows_ =
      std::make_shared<Indices>(index_range(dataset.first_row, dataset.first_row + dataset.size()));
}

size_t Data::size() const {
  return rows_ ? rows_->size() : std::visit([](auto& all) { return all.size(); }, source_->samples);
}

Data Data::picked(const Indices& rows) const {
  if (rows.size() == size() && rows == all_indices(rows.size())) return *this;
  Data part = *this;
  part.rows_ = std::make_shared<const Indices>(rows_ ? pick(*rows_, rows) : rows);
  part.key_ = key_of(source_->key, hash_of(bytes_of(std::span(*part.rows_))));
  if (labels.size() > 0) part.labels = labels.picked(rows);
  return part;
}

Data Data::whole() const {
  Data all = unlabelled();
  all.rows_ = nullptr;
  all.key_ = source_->key;
  return all;
}

Data Data::alone() const {
  Data part(kind() == Kind::vectors  ? Samples(selected(all_vectors()))
            : kind() == Kind::images ? Samples(images())
                                     : descriptors(),
            key_);
  if (input_rows_) part.input_rows_ = std::make_shared<Indices>(input_rows());
  return part;
}

Data Data::unlabelled() const {
  Data blind = *this;
  blind.labels = {};
  return blind;
}

Data Data::originals() const {
  Indices rows = all_indices(size() / copies);
  for (size_t& row : rows) row *= copies;
  return picked(rows);
}

Indices Data::input_rows() const {
  if (!input_rows_) return {};
  return rows_ ? pick(*input_rows_, *rows_) : *input_rows_;
}

Data Data::anonymous() const {
  Data changed = *this;
  changed.input_rows_ = nullptr;
  return changed;
}

ImageSet Data::images() const { return selected(std::get<ImageSet>(source_->samples)); }

DescriptorSets Data::descriptors() const {
  const auto& all = std::get<DescriptorSets>(source_->samples);
  if (!source_->held) return selected(all);
  return selected(DescriptorSets(all.size(), [all, held = source_->held](size_t i) {
    std::optional<DescriptorSet> set = held->take(i);
    return set ? std::move(*set) : all[i];
  }));
}

Data Data::holding() const {
  if (kind() != Kind::descriptors) return *this;
  if (!source_->held) source_->held = std::make_shared<HeldSets>();
  const DescriptorSets all = whole().descriptors();
  const DescriptorSets offered(all.size(), [all, held = source_->held](size_t i) {
    const Stopwatch watch;
    DescriptorSet set = all[i];
    held->offer(i, set, watch.seconds());
    return set;
  });
  Data same = *this;
  same.source_ = std::make_shared<Source>(Source{offered, source_->key});
  return same;
}

KernelSamples Data::kernel() const {
  const auto& all = std::get<KernelSamples>(source_->samples);
  return rows_ ? subset(all, *rows_) : all;
}

LazySet<Data> Data::members() const {
  return std::get<MemberOutputs>(source_->samples).outputs.map([rows = rows_](const Data& output) {
    return rows ? output.picked(*rows) : output;
  });
}

Vectors Data::all_vectors() const {
  if (source_->stored) return *source_->stored;
  if (kind() == Kind::vectors) return std::get<Vectors>(source_->samples);
  return whole().descriptors().map([](DescriptorSet set) { return std::move(set.values); });
}

Vectors Data::rows(Context& context) const {
  return rows_ && reuse != Reuse::nothing ? stored(context) : selected(all_vectors());
}

Vectors Data::stored(Context& context, bool worth_disk) const {
  if (const Vectors all = all_vectors(); !all.in_memory()) {
    const Keep keep{whole().keep().in_memory, worth_disk};
    source_->stored = context.cache.remember(source_->key, "vectors", keep, [&] {
      Matrix<float> rows = unshare(all.matrix(context.progress));
      require(rows.cols() > 0, "the images give no descriptors; encode them with bow or fisher");
      return rows;
    });
  }
  return selected(all_vectors());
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
