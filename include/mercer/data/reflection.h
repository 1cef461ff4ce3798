// How a descriptor changes when its image is mirrored: its values change places, and perhaps signs.
#pragma once

#include "mercer/core/random.h"
#include "mercer/linalg/matrix.h"

namespace mercer {

struct Reflection {
  /// Of side x side cells, row by row, each of which changes as `cell` says.
  static Reflection of_grid(size_t side, const Reflection& cell);
  /// Of values that keep their places.
  static Reflection of_signs(std::vector<float> signs) {
    return {all_indices(signs.size()), std::move(signs)};
  }
  /// Of `count` values and then their twins, which change places.
  static Reflection of_twins(size_t count);

  [[nodiscard]] size_t size() const { return places.size(); }
  /// Each row x becomes R x.
  [[nodiscard]] Matrix<float> operator()(ConstView<float> x) const;
  /// y += R x, row by row. The squares of x change in the same way, but for the signs.
  void add(View<float> y, ConstView<float> x, bool squares = false) const;
  /// The rows, and then their reflections.
  [[nodiscard]] Matrix<float> with_twins(ConstView<float> x, bool squares = false) const;
  /// Of each row and its reflection, the one on the same side of a plane between them. The plane
  /// lies across the value in which the two differ most.
  [[nodiscard]] Matrix<float> on_one_side(ConstView<float> x) const;

  void fields(auto& archive) {
    archive(places, signs);
    require(
        signs.size() == size() && std::ranges::all_of(places, [&](size_t j) { return j < size(); }),
        "a reflection is amiss");
  }

  /// (R x)_j = signs[j] x[places[j]], and R R = I.
  Indices places;
  std::vector<float> signs;
};

}  // namespace mercer
