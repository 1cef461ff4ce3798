// The local descriptors of one image, and the sets of many images.
#pragma once

#include <vector>

#include "mercer/core/progress.h"
#include "mercer/data/image.h"
#include "mercer/data/reflection.h"

namespace mercer {

/// Equally spaced square windows along one side of an image, centred as a group.
struct WindowLine {
  WindowLine(size_t length, size_t window, size_t step)
      : count((length - window) / step + 1),
        first((length - window) % step / 2),
        spacing(step),
        first_centre((first + window / 2.0F) / length),
        centre_spacing(static_cast<float>(step) / length) {}

  [[nodiscard]] size_t start(size_t i) const { return first + i * spacing; }
  /// From 0 to 1 along the side.
  [[nodiscard]] float centre(size_t i) const { return first_centre + i * centre_spacing; }

  size_t count, first, spacing;
  float first_centre, centre_spacing;
};

struct WindowGrid {
  /// Refuses an image smaller than one window; `what` names the window in the message.
  WindowGrid(Shape shape, size_t window, size_t step, std::string_view what);

  [[nodiscard]] size_t size() const { return down.count * across.count; }

  WindowLine down, across;
};

struct DescriptorSet {
  DescriptorSet() = default;
  /// Descriptors without places: all lie at the centre.
  explicit DescriptorSet(Matrix<float> descriptors);
  /// One descriptor per window, row by row, all zero.
  DescriptorSet(const WindowGrid& grid, size_t dimension);
  /// The same, for a caller that writes every value.
  static DescriptorSet uninitialized(const WindowGrid& grid, size_t dimension);

  [[nodiscard]] size_t size() const { return values.rows(); }
  [[nodiscard]] size_t dimension() const { return values.cols(); }
  void append(const DescriptorSet& other);

  Matrix<float> values;     ///< a descriptor in each row; there may be none
  std::vector<float> x, y;  ///< their centres, from 0 to 1 across the image
  size_t grid_columns = 0;  ///< if they form one grid, row by row; otherwise 0
  /// Empty unless the mirror image's descriptors follow from these.
  std::function<Reflection()> reflection{};
};

using DescriptorSets = LazySet<DescriptorSet>;

/// Each descriptor of a grid, plus the one that the mirror image has in its place.
Matrix<float> with_mirror_descriptors(const DescriptorSet& grid, const Reflection& reflect);

/// At most `count` descriptors, drawn evenly from randomly chosen images.
Matrix<float> sample_descriptors(const DescriptorSets& sets, size_t count, uint64_t seed);

/// A matrix with one row per item, computed in parallel. All rows must be equally long.
Matrix<float> collect_rows(const LazySet<Matrix<float>>& items, const Progress& progress = {},
                           std::string_view task = "features");

/// Each set's descriptors end to end. The sets must be of equal size.
Matrix<float> concatenate(const DescriptorSets& sets, const Progress& progress = {});

}  // namespace mercer
