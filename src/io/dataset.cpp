#include "mercer/io/dataset.h"

#include <array>

#include "mercer/core/hash.h"
#include "mercer/io/image_file.h"
#include "mercer/io/label_file.h"
#include "mercer/io/npy.h"
#include "mercer/linalg/rows.h"
#include "pixel_rows.h"

namespace mercer {
namespace {

enum SampleKind : size_t { image_kind, descriptor_kind, vector_kind };
constexpr size_t profiled_rows = 200;

uint64_t digest_of(const Matrix<float>& rows, Shape shape, size_t kind) {
  std::vector<uint64_t> digests(rows.rows());
  for_each_row(rows.rows(), rows.cols(),
               [&](size_t i) { digests[i] = hash_of(bytes_of(rows.row(i))); });
  return Hasher().add(bytes_of(std::span(digests))).add(text(shape.name(), ' ', kind)).digest();
}

/// From rows spread over the input; row(i) gives a range of floats.
template <class Row>
InputProfile profile_of(size_t kind, Shape shape, size_t rows, Row row) {
  double count = 0, sum = 0, squares = 0;
  for (size_t i = 0; i < rows; i += divide_up(rows, profiled_rows)) {
    for (const auto item = row(i); const double value : item) {
      ++count;
      sum += value;
      squares += value * value;
    }
  }
  const double mean = sum / count;
  return {kind, shape, mean, std::sqrt(std::max(0.0, squares / count - mean * mean))};
}

InputProfile profile_of(const ImageSet& images, Shape shape) {
  return profile_of(image_kind, shape, images.size(), [&](size_t i) {
    const Image image = images[i];
    return std::vector(image.flat().begin(), image.flat().end());
  });
}

Dataset from_rows(Matrix<float> rows, size_t kind, Shape shape) {
  Dataset data;
  data.ids = row_ids(rows.rows());
  data.digest = digest_of(rows, shape, kind);
  data.profile = profile_of(kind, shape, rows.rows(), [&](size_t i) { return rows.row(i); });
  if (kind == image_kind) {
    data.samples = images_from_rows(std::move(rows), shape);
    return data;
  }
  const auto shared = std::make_shared<const Matrix<float>>(std::move(rows));
  data.samples = shared;
  if (kind == descriptor_kind) {
    data.samples = DescriptorSets(shared->rows(), [shared, length = shape.width](size_t i) {
      return DescriptorSet(
          Matrix<float>(View(shared->row(i).data(), shared->cols() / length, length)));
    });
  }
  return data;
}

Dataset from_pixels(Matrix<float> rows, Shape shape, PixelLayout layout, bool known_bytes,
                    const std::string& name) {
  require_supported(shape, name);
  require(rows.cols() == shape.size(), name, " has ", rows.cols(),
          " values in a row, but images of ", shape.name(), " need ", shape.size());
  make_planar(rows, shape, layout, name);
  scale_bytes(rows, known_bytes);
  return from_rows(std::move(rows), image_kind, shape);
}

/// Rows that may be images or vectors.
Dataset from_flat(Matrix<float> rows, bool known_bytes, const std::string& name,
                  const ReadOptions& options) {
  Shape shape = options.shape;
  const bool vectors = options.like ? options.like->kind == vector_kind : options.vectors;
  if (shape.size() == 0 && options.like && !vectors) shape = options.like->shape;
  if (shape.size() == 0 && !vectors && rows.cols() == challenge_shape.size())
    shape = challenge_shape;
  if (shape.size() == 0) return Dataset(std::move(rows));
  return from_pixels(std::move(rows), shape, options.layout, known_bytes, name);
}

Dataset from_array(Array array, const std::string& name, const ReadOptions& options) {
  const Indices& axes = array.shape;
  if (axes.size() <= 2) return from_flat(std::move(array.values), array.from_bytes, name, options);
  if (axes.size() == 3) {
    const bool grey = array.from_bytes || options.shape.size() != 0 ||
                      (options.like && options.like->kind == image_kind);
    if (!grey) return from_rows(std::move(array.values), descriptor_kind, {.width = axes[2]});
    return from_pixels(std::move(array.values), {axes[1], axes[2], 1}, PixelLayout::planar,
                       array.from_bytes, name);
  }
  const bool channels_first = (axes[1] == 1 || axes[1] == 3) && axes[3] > 4;
  const Shape shape =
      channels_first ? Shape{axes[2], axes[3], axes[1]} : Shape{axes[1], axes[2], axes[3]};
  return from_pixels(std::move(array.values), shape,
                     channels_first ? PixelLayout::planar : PixelLayout::interleaved,
                     array.from_bytes, name);
}

Dataset from_cifar(std::string_view bytes, const std::string& name) {
  const size_t record = 1 + challenge_shape.size(), count = bytes.size() / record;
  require(count > 0 && bytes.size() % record == 0, name, " is not a whole CIFAR-10 batch: its ",
          bytes.size(), " bytes are not records of ", record);
  require_rows_fit(count, record * sizeof(float), name);
  auto rows = Matrix<float>::uninitialized(count, record - 1);
  std::vector<std::string> labels(count);
  for_each_row(count, record, [&](size_t i) {
    const auto* start = reinterpret_cast<const uint8_t*>(&bytes[i * record]);
    labels[i] = std::to_string(*start);
    std::copy_n(start + 1, record - 1, rows.row(i).data());
  });
  Dataset data = from_pixels(std::move(rows), challenge_shape, PixelLayout::planar, true, name);
  data.labels = Labels(labels);
  return data;
}

Dataset from_text(std::string_view bytes, const Path& name, const ReadOptions& options) {
  const InputProfile like = options.like.value_or(InputProfile{});
  const size_t least_width = std::max({options.shape.size(), like.shape.size(), like.shape.width});
  Table table = name.extension() == ".libsvm" || looks_like_libsvm(bytes)
                    ? read_libsvm(bytes, name, least_width)
                    : read_table(Csv(bytes, name), options.table);
  Dataset data = from_flat(std::move(table.values), false, name, options);
  if (!table.ids.empty()) data.ids = std::move(table.ids);
  const auto missing = std::ranges::find(table.labels, "");
  require(missing == table.labels.end(), name.string(), ": sample ",
          missing - table.labels.begin() + 1, " has no label");
  data.labels = Labels(table.labels);
  return data;
}

std::string describe(const InputProfile& profile) {
  if (profile.kind == vector_kind) return text("vectors of ", profile.shape.width, " values");
  if (profile.kind == descriptor_kind)
    return text("descriptors of ", profile.shape.width, " values");
  return profile.shape.area() == 0 ? text(profile.shape.channels, "-channel images")
                                   : "images of " + profile.shape.name();
}

}  // namespace

Dataset::Dataset(Matrix<float> vectors, Labels classes) {
  require(!vectors.empty() && all_finite(vectors),
          "the vectors must be finite, and there must be some");
  const Shape shape{.width = vectors.cols()};
  *this = from_rows(std::move(vectors), vector_kind, shape);
  labels = std::move(classes);
}

Dataset::Dataset(const ImageSet& images, Labels classes)
    : samples(images), ids(row_ids(images.size())), labels(std::move(classes)) {
  require(images.size() > 0, "there are no images");
  profile = profile_of(images, {.channels = images[0].channels()});
  std::vector<uint64_t> digests(images.size());
  parallel_for(images.size(), [&](size_t i) {
    const Image image = images[i];
    digests[i] = Hasher().add(bytes_of(image.flat())).add(image.shape().name()).digest();
  });
  digest = hash_of(bytes_of(std::span(digests)));
}

void Dataset::label_from(const Path& path) {
  labels = Labels(read_labels(path).labels_of(ids, name));
}

void Dataset::require_like(const InputProfile& training) const {
  const bool any_size =
      profile.kind == image_kind && profile.shape.area() * training.shape.area() == 0;
  require(
      profile.kind == training.kind && (any_size ? profile.shape.channels == training.shape.channels
                                                 : profile.shape == training.shape),
      name, " holds ", describe(profile), ", but the model needs ", size(), " rows of ",
      describe(training));
  // A few values, or blank ones, say nothing about their scale.
  const double level = std::hypot(profile.mean, profile.deviation),
               expected = std::hypot(training.mean, training.deviation);
  if (level == 0 || expected == 0 ||
      (profile.kind != image_kind && size() * profile.shape.width < 30))
    return;
  const auto is_signed = [](const InputProfile& p) { return std::abs(p.mean) < 0.1 * p.deviation; };
  require(level < 20 * expected && expected < 20 * level &&
              (profile.kind != image_kind || is_signed(profile) == is_signed(training)),
          name, " is on a different scale from the training data: its values have mean ",
          fixed(profile.mean, 3), " and deviation ", fixed(profile.deviation, 3), ", against ",
          fixed(training.mean, 3), " and ", fixed(training.deviation, 3),
          "; prepare both in the same way");
}

Dataset parse_dataset(std::string_view bytes, const Path& name, const ReadOptions& options) {
  const std::string ending = lowercase(name.extension().string());
  Dataset data = is_npy(bytes) || ending == ".npy"
                     ? from_array(read_npy(bytes, name), name, options)
                 : ending == ".bin" ? from_cifar(bytes, name)
                                    : from_text(bytes, name, options);
  data.name = name;
  return data;
}

Dataset read_dataset(const Path& path, const ReadOptions& options) {
  if (!std::filesystem::is_directory(path))
    return parse_dataset(InputFile(path).bytes(), path, options);
  ImageFolder folder = read_image_folder(path, options.like ? options.like->shape.channels : 0);
  Dataset data;
  data.name = path;
  data.samples = folder.images;
  data.ids = std::move(folder.files);
  data.labels = Labels(folder.labels);
  data.profile = profile_of(folder.images, {.channels = folder.channels});
  data.digest = folder.digest;
  return data;
}

}  // namespace mercer
