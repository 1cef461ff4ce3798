#include "mercer/data/reflection.h"

#include "mercer/linalg/rows.h"

namespace mercer {

Reflection Reflection::of_grid(size_t side, const Reflection& cell) {
  Reflection grid;
  for (size_t row = 0; row < side; ++row) {
    for (size_t column = side; column-- > 0;) {
      for (const size_t place : cell.places)
        grid.places.push_back((row * side + column) * cell.size() + place);
      grid.signs.append_range(cell.signs);
    }
  }
  return grid;
}

Matrix<float> Reflection::operator()(ConstView<float> x) const {
  require(x.cols() == size(), "the reflection takes rows of ", size(), " values, not ", x.cols());
  Matrix<float> y(x.rows(), size());
  for_each_row(x.rows(), size(), [&](size_t i) { add(y.row(i), x.row(i)); });
  return y;
}

void Reflection::add(std::span<float> y, std::span<const float> x, bool squares) const {
  for (size_t j = 0; j < size(); ++j) y[j] += (squares ? 1 : signs[j]) * x[places[j]];
}

}  // namespace mercer
