#include "mercer/io/dataset.h"

#include "mercer/core/hash.h"
#include "mercer/linalg/rows.h"
#include "samples.h"

namespace mercer {
namespace {

Dataset with_digests(Dataset::Samples samples, InputProfile profile, Indices row_digests) {
  Dataset data;
  data.samples = std::move(samples);
  data.profile = std::move(profile);
  data.profile.kind = data.samples.index();
  data.ids = row_ids(row_digests.size());
  data.digest = Hasher()
                    .add(bytes_of(std::span(row_digests)))
                    .add(text(data.profile.shape.name(), ' ', data.profile.kind))
                    .digest();
  data.row_digests = std::move(row_digests);
  return data;
}

bool are_own_ids(const std::vector<std::string>& ids, IdSource source, Shape shape) {
  return source == IdSource::names ||
         (source == IdSource::index && !(shape == challenge_shape && count_rows(ids)));
}

}  // namespace

Dataset from_rows(const SharedMatrix& rows, size_t descriptor_length) {
  Indices digests(rows->rows());
  for_each_row(rows->rows(), rows->cols(),
               [&](size_t i) { digests[i] = hash_of(bytes_of(rows->row(i))); });
  InputProfile profile{.shape = {.width = rows->cols()}, .scale = ValueScale(*rows)};
  if (descriptor_length == 0) return with_digests(rows, profile, digests);
  profile.shape.width = descriptor_length;
  const DescriptorSets sets(rows->rows(), [rows, length = descriptor_length](size_t i) {
    return DescriptorSet(Matrix<float>(View(rows->row(i).data(), rows->cols() / length, length)));
  });
  return with_digests(sets, profile, digests);
}

Fingerprint fingerprint_of(const Image& image) {
  return {image.shape(), hash_of(bytes_of(image.flat()))};
}

Dataset from_images(const KnownImages& known, Shape shape) {
  const ImageSet& images = known.images;
  Indices digests(images.size());
  std::vector<Shape> shapes(images.size());
  parallel_while_room(images.size(), [&](size_t i) {
    const auto [own, digest] = known.fingerprints[i];
    shapes[i] = own;
    digests[i] = digest + scramble(own.channels << 48 | own.height << 24 | own.width);
  });
  if (shape.channels == 0) shape.channels = std::ranges::max(shapes, {}, &Shape::channels).channels;
  const ImageSet alike = images.map([channels = shape.channels](Image image) {
    if (image.channels() == channels) return image;
    return channels == 1 ? to_grey(std::move(image)) : to_rgb(std::move(image));
  });
  Dataset data = with_digests(alike, {.shape = shape, .scale = ValueScale(alike)}, digests);
  const auto form = [&](size_t i) {
    return std::pair(1.0 * shapes[i].width / shapes[i].height, shapes[i].area());
  };
  const auto [narrowest, widest] = std::ranges::minmax(all_indices(shapes.size()), {}, form);
  if (form(narrowest) != form(widest)) data.unlike_images = {narrowest, widest};
  return data;
}

Dataset::Dataset(Matrix<float> vectors, Labels classes) {
  require(!vectors.empty() && all_finite(vectors),
          "the vectors must be finite, and there must be some");
  *this = from_rows(share(std::move(vectors)));
  set_labels(std::move(classes));
}

Dataset::Dataset(const ImageSet& images, Labels classes) {
  require(images.size() > 0, "there are no images");
  *this = from_images({images}, {});
  set_labels(std::move(classes));
}

Dataset::Dataset(const DescriptorSets& sets, Labels classes) {
  require(sets.size() > 0, "there are no sets of descriptors");
  const size_t length = sets[0].dimension();
  Indices digests(sets.size());
  parallel_for(sets.size(), [&](size_t i) {
    const DescriptorSet set = sets[i];
    require(set.dimension() == length, "the descriptors of set ", i + 1, " have ", set.dimension(),
            " values, but those of set 1 have ", length);
    digests[i] = Hasher()
                     .add(bytes_of(set.values.flat()))
                     .add(bytes_of(std::span(set.x)))
                     .add(bytes_of(std::span(set.y)))
                     .digest();
  });
  *this = with_digests(sets, {.shape = {.width = length}}, digests);
  set_labels(std::move(classes));
}

void Dataset::set_labels(Labels classes) {
  labels = std::move(classes);
  if (labels.size() == row_digests.size()) labels.group_by(row_digests);
}

std::vector<std::string> Dataset::matched(const LabelFile& file, bool in_file_order) const {
  return id_source == IdSource::position ? file.labels_of_rows(size(), name, in_file_order)
                                         : file.labels_of(ids, name);
}

void Dataset::label_from(const LabelFile& file, bool in_file_order) {
  set_labels(Labels(matched(file, in_file_order)));
  if (has_own_ids() || !are_own_ids(file.ids, file.id_source, profile.shape)) return;
  const auto first = first_number(file.ids);
  const bool by_number = first && (id_source != IdSource::position ||
                                   file.id_source == IdSource::names || count_rows(file.ids));
  profile.first_id = by_number ? *first : 1;
  ids = by_number ? row_ids(size(), *first) : file.ids;
}

bool Dataset::has_own_ids() const { return are_own_ids(ids, id_source, profile.shape); }

void Dataset::require_like(const InputProfile& training) const {
  const bool images = profile.kind == InputProfile::images;
  const bool any_size = images && profile.shape.area() * training.shape.area() == 0;
  require(
      profile.kind == training.kind && (any_size ? profile.shape.channels == training.shape.channels
                                                 : profile.shape == training.shape),
      name, " holds ", profile.description(), ", but the model needs ",
      images ? "" : counted(size(), "row") + " of ", training.description());
  const auto names = [](const Columns& table) {
    return table.headings.empty() ? table.headings : pick(table.headings, table.values);
  };
  const auto own = names(profile.columns), trained = names(training.columns);
  const bool reordered = own != trained && std::ranges::is_permutation(own, trained),
             shifted = profile.sparse.known && training.sparse.known &&
                       profile.sparse.base != training.sparse.base;
  require(!reordered && !shifted, name,
          " has its columns in another order than the training data; read it with {.like = "
          "model.input()}");
  const ValueScale &scale = profile.scale, &expected = training.scale;
  require(!scale.contradicts(expected, size(), images), name,
          " is on a different scale from the training data: its values have mean ",
          fixed(scale.mean, 3), " and deviation ", fixed(scale.deviation, 3), ", against ",
          fixed(expected.mean, 3), " and ", fixed(expected.deviation, 3),
          "; prepare both in the same way");
}

std::string Dataset::summary() const {
  return notes.line(name, counted(size(), "row") + ", " + profile.description());
}

}  // namespace mercer
