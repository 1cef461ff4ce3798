// One door for every kind of input: CSV, .npy, CIFAR-10 batches, LIBSVM text and image folders.
#pragma once

#include <variant>

#include "mercer/data/descriptor_set.h"
#include "mercer/data/labels.h"
#include "mercer/io/file.h"
#include "mercer/io/table.h"

namespace mercer {

/// The order of a colour image's values within a row.
enum class PixelLayout { detect, planar, interleaved };

/// What a model remembers of its training input, to recognise input that does not suit it.
struct InputProfile {
  size_t kind = 0;  ///< the alternative of Dataset::samples
  /// Height and width are 0 for a folder. Vectors and descriptors have only a width.
  Shape shape;
  double mean = 0, deviation = 0;

  void fields(auto& archive) { archive(kind, shape, mean, deviation); }
};

struct ReadOptions {
  Shape shape;  ///< of the images in a table's rows; by default 3,072 columns are 32x32x3
  PixelLayout layout = PixelLayout::detect;
  TableOptions table;
  bool vectors = false;  ///< rows are vectors even if they have 3,072 columns
  /// The training input, which fills in what the file leaves open: shape, channels, width.
  std::optional<InputProfile> like;
};

struct Dataset {
  using Samples = std::variant<ImageSet, DescriptorSets, std::shared_ptr<const Matrix<float>>>;

  Dataset() = default;
  explicit Dataset(Matrix<float> vectors, Labels classes = {});
  explicit Dataset(const ImageSet& images, Labels classes = {});

  [[nodiscard]] size_t size() const { return ids.size(); }
  /// Takes the labels from a label file, matched by Id.
  void label_from(const Path& path);
  /// Refuses this input if it differs from `training` in kind, in shape or plainly in scale.
  void require_like(const InputProfile& training) const;

  std::string name = "the input";
  Samples samples;
  std::vector<std::string> ids;
  Labels labels;  ///< empty if unknown
  InputProfile profile;
  uint64_t digest = 0;  ///< of the samples' content
};

/// Pixels from 0 to 255 are scaled to [0, 1]; others are taken as they are.
Dataset read_dataset(const Path& path, const ReadOptions& options = {});

/// The same from a file's bytes; `name` gives the ending.
Dataset parse_dataset(std::string_view bytes, const Path& name, const ReadOptions& options = {});

}  // namespace mercer
