#include "mercer/io/dataset.h"
#include "mercer/io/image_file.h"
#include "mercer/io/npy.h"
#include "mercer/linalg/rows.h"
#include "other_formats.h"
#include "samples.h"

namespace mercer {
namespace {

/// Of the images that the options say a table's rows are; empty if they say nothing.
Shape given_shape(const ReadOptions& options) {
  const bool as_trained =
      options.shape.size() == 0 && options.like && options.like->kind == InputProfile::images;
  return as_trained ? options.like->shape : options.shape;
}

bool may_be_images(const ReadOptions& options) {
  return options.like ? options.like->kind != InputProfile::vectors
                      : options.images.value_or(!options.precomputed);
}

/// The values in a row, or 0 if the options do not tell.
size_t given_width(const ReadOptions& options) {
  return options.like && !may_be_images(options) ? options.like->shape.width
                                                 : given_shape(options).size();
}

/// Rows that may be images or vectors.
Dataset from_flat(const SharedMatrix& rows, size_t unsigned_bits, const std::string& name,
                  const ReadOptions& options) {
  Shape shape = given_shape(options);
  if (shape.size() == 0 && may_be_images(options) && rows->cols() == challenge_shape.size())
    shape = challenge_shape;
  if (shape.size() == 0) return from_rows(rows);
  return from_pixels(rows, shape, options.layout, unsigned_bits, name, options.like);
}

void add_notes(Dataset& data, const ReadNotes& notes) {
  data.notes.choices.insert(data.notes.choices.end(), notes.choices.begin(), notes.choices.end());
  data.notes.left_out = notes.left_out;
  data.notes.warnings = notes.warnings;
  data.notes.unfit_for_training = notes.unfit_for_training;
}

Dataset from_table(Table table, const std::string& name, const ReadOptions& options,
                   size_t unsigned_bits = 0) {
  require(!table.values.empty(), name, " holds no values");
  Dataset data = from_flat(share(std::move(table.values)), unsigned_bits, name, options);
  add_notes(data, table.notes);
  data.profile.columns = std::move(table.columns);
  data.set_labels(Labels(table.labels));
  if (table.ids.empty()) return data;
  data.ids = std::move(table.ids);
  data.id_source = table.id_source;
  if (!data.has_own_ids()) {
    data.ids = row_ids(data.size());
    data.notes.choices.emplace_back("rows numbered as the challenge's are");
  }
  return data;
}

std::optional<Columns> training_columns(const ReadOptions& options) {
  return options.like ? std::optional(options.like->columns) : std::nullopt;
}

/// Of 3 or 4 axes.
Dataset from_axes(const Array& array, const std::string& name, const ReadOptions& options) {
  const Indices& axes = array.shape;
  Shape shape{axes[1], axes[2], axes.size() == 4 ? axes[3] : 1};
  const bool grey =
      options.like ? options.like->kind == InputProfile::images
                   : options.images.value_or(array.unsigned_bits == 8 || options.shape.size() != 0);
  if (axes.size() == 3 && !grey) return from_rows(array.values, axes[2]);
  const Shape planes{axes[2], shape.channels, axes[1]}, given = given_shape(options);
  const bool channels_first = axes.size() == 4 && shape != given &&
                              (planes == given || ((axes[1] == 1 || axes[1] == 3) && axes[3] > 4));
  Dataset data = from_pixels(array.values, channels_first ? planes : shape,
                             channels_first ? PixelLayout::planar : PixelLayout::interleaved,
                             array.unsigned_bits, name, options.like);
  data.profile.layout = PixelLayout::detect;  // Axes say nothing about a test table's rows.
  return data;
}

Dataset from_npy(std::string_view bytes, const std::string& name, const ReadOptions& options) {
  Array array = read_npy(bytes, name);
  if (array.shape.size() <= 2) {
    Table table =
        table_of(unshare(std::move(array.values)), name, options.table, training_columns(options));
    table.notes.warnings = array.notes.warnings;
    table.notes.unfit_for_training = array.notes.unfit_for_training;
    return from_table(std::move(table), name, options, array.unsigned_bits);
  }
  Dataset data = from_axes(array, name, options);
  add_notes(data, array.notes);
  return data;
}

Dataset from_cifar(std::string_view bytes, const std::string& name, const ReadOptions& options) {
  const size_t record = 1 + challenge_shape.size(), count = bytes.size() / record;
  const auto start = [&](size_t i) { return reinterpret_cast<const uint8_t*>(&bytes[i * record]); };
  const bool whole = count > 0 && bytes.size() % record == 0;
  const bool ten_classes =
      whole && std::ranges::all_of(all_indices(count), [&](size_t i) { return *start(i) < 10; });
  require(ten_classes || count == 0 || bytes.size() % (record + 1) != 0, name,
          " is a CIFAR-100 batch, with two labels to an image; mercer reads CIFAR-10's. Save its "
          "images and the labels you want as .npy");
  require(whole, name, " is not a whole CIFAR-10 batch: its ", bytes.size(),
          " bytes are not records of ", record);
  require_rows_fit(count, record * sizeof(float), name);
  auto rows = Matrix<float>::uninitialized(count, record - 1);
  std::vector<std::string> labels(count);
  for_each_row(count, record, [&](size_t i) {
    labels[i] = std::to_string(*start(i));
    std::copy_n(start(i) + 1, record - 1, rows.row(i).data());
  });
  Dataset data = from_pixels(share(std::move(rows)), challenge_shape, PixelLayout::planar, 8, name,
                             options.like);
  data.set_labels(Labels(labels));
  data.notes.choices.emplace_back("labels from the CIFAR-10 records");
  return data;
}

Dataset from_libsvm(std::string_view bytes, const std::string& name, const ReadOptions& options) {
  const size_t width = given_width(options);
  SparseTable table =
      read_libsvm(bytes, name,
                  {.width = width,
                   .is_test = options.like && width > 0,
                   .precomputed = options.precomputed,
                   .indices = options.like ? options.like->sparse : SparseIndices{}});
  const SparseIndices indices = table.indices;
  Dataset data = from_table(std::move(table), name, options);
  data.profile.sparse = indices;
  return data;
}

Dataset from_csv(std::string_view bytes, const std::string& name, const ReadOptions& options) {
  const size_t width = given_width(options);
  return from_table(
      read_table(Csv(bytes, name), options.table, training_columns(options),
                 width == 0 && may_be_images(options) ? challenge_shape.size() : width),
      name, options);
}

Shape trained_channels(const ReadOptions& options) {
  return {.channels = options.like ? options.like->shape.channels : 0};
}

Dataset from_files(const KnownImages& images, std::vector<std::string> names,
                   const ReadOptions& options) {
  Dataset data = from_images(images, trained_channels(options));
  data.ids = std::move(names);
  data.id_source = IdSource::names;
  data.profile.white = 255;
  return data;
}

Dataset from_folder(const Path& path, const ReadOptions& options) {
  ImageFolder folder = list_images(path);
  Dataset data = from_files(decoded_images(path, folder.files), folder.files, options);
  data.set_labels(Labels(folder.labels));
  data.notes = std::move(folder.notes);
  return data;
}

Dataset from_bytes(std::string_view bytes, const Path& name, const ReadOptions& options) {
  if (is_npy(bytes)) return from_npy(bytes, name, options);
  if (ending_of(name) == ".bin") return from_cifar(bytes, name, options);
  refuse_other_formats(bytes, name);
  if (ending_of(name) == ".npy") return from_npy(bytes, name, options);
  if (is_image(bytes, name))
    return from_files({ImageSet({decode_image(bytes, name)})}, {name.filename()}, options);
  return is_libsvm(bytes, name) ? from_libsvm(bytes, name, options)
                                : from_csv(bytes, name, options);
}

Dataset finished(Dataset data, const Path& name, const ReadOptions& options) {
  data.name = name;
  require(data.profile.columns.count > 0 || options.table.label_column.empty() ||
              options.table.labels_elsewhere,
          data.name, " is not a table, so --label-column has nothing to choose");
  // Kernel values that round to 0 or 1 lose nothing by it.
  if (options.precomputed) data.notes.warnings.clear();
  require(options.like || data.notes.unfit_for_training.empty(), data.notes.unfit_for_training);
  if (!options.like) return data;
  if (!data.has_own_ids() && options.like->first_id != 1) {
    data.ids = row_ids(data.size(), options.like->first_id);
    data.notes.choices.push_back(text("Ids from ", options.like->first_id, ", as in training"));
  }
  if (!options.precomputed && data.profile.scale.is_far_from(options.like->scale, data.size())) {
    data.notes.warnings.push_back(data.name +
                                  " may be on a different scale from the training data");
  }
  return data;
}

}  // namespace

Dataset parse_dataset(std::string_view bytes, const Path& name, const ReadOptions& options) {
  return finished(from_bytes(bytes, name, options), name, options);
}

Dataset read_dataset(const Path& path, const ReadOptions& options) {
  if (std::filesystem::is_directory(path))
    return finished(from_folder(path, options), path, options);
  return parse_dataset(InputFile(path).bytes(), path, options);
}

Dataset read_images(const std::vector<std::string>& files, const ReadOptions& options) {
  require(!files.empty(), "there are no images");
  return finished(from_files(decoded_images({}, files), files, options), "the list of images",
                  options);
}

Dataset array_dataset(const ArrayView& view, const std::string& name, const ReadOptions& options) {
  const Array array = read_array(view, name);
  Dataset data = array.shape.size() <= 2
                     ? from_flat(array.values, array.unsigned_bits, name, options)
                     : from_axes(array, name, options);
  add_notes(data, array.notes);
  return finished(std::move(data), name, options);
}

Dataset image_arrays_dataset(const std::vector<ArrayView>& views, const std::string& name,
                             const ReadOptions& options) {
  require(!views.empty(), "there are no images");
  const ImageSet stored(views.size(), [views, name](size_t i) {
    const std::string item = text(name, '[', i, ']');
    const Indices& axes = views[i].shape;
    require(axes.size() == 2 || axes.size() == 3, item, " has ", axes.size(),
            " axes, but an image has height, width and perhaps channels");
    require(views[i].type == views[0].type, item, " has another type than ", name,
            "[0], so their scales may differ; give all images one type");
    const Shape shape{axes[0], axes[1], axes.size() == 3 ? axes[2] : 1};
    require_supported(shape, item);
    return from_interleaved(shape, read_array(views[i], item).values->flat());
  });
  const size_t unsigned_bits = read_array(views[0], name + "[0]").unsigned_bits;
  return finished(from_stored(stored, trained_channels(options), unsigned_bits, options.like), name,
                  options);
}

}  // namespace mercer
