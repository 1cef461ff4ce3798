#include "mercer/data/reflection.h"

#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

void require_reflectable(size_t size, ConstView<float> x) {
  require(x.cols() == size, "the reflection takes rows of ", size, " values, not ", x.cols());
}

}  // namespace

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

Reflection Reflection::of_twins(size_t count) {
  Reflection swap = of_signs(std::vector<float>(2 * count, 1));
  std::ranges::rotate(swap.places, swap.places.begin() + count);
  return swap;
}

Matrix<float> Reflection::operator()(ConstView<float> x) const {
  require_reflectable(size(), x);
  Matrix<float> y(x.rows(), size());
  for_each_row(x.rows(), size(), [&](size_t i) { add(y.row(i), x.row(i)); });
  return y;
}

void Reflection::add(std::span<float> y, std::span<const float> x, bool squares) const {
  for (size_t j = 0; j < size(); ++j) y[j] += (squares ? 1 : signs[j]) * x[places[j]];
}

Matrix<float> Reflection::with_twins(ConstView<float> x, bool squares) const {
  require_reflectable(size(), x);
  Matrix<float> both(2 * x.rows(), size());
  for_each_row(x.rows(), size(), [&](size_t i) {
    std::ranges::copy(x.row(i), both.row(i).begin());
    add(both.row(x.rows() + i), x.row(i), squares);
  });
  return both;
}

Matrix<float> Reflection::on_one_side(ConstView<float> x) const {
  Matrix<float> folded = (*this)(x);
  std::vector<float> spreads(x.cols());
  for (size_t i = 0; i < x.rows(); ++i) {
    for (size_t j = 0; j < x.cols(); ++j) spreads[j] += std::abs(x(i, j) - folded(i, j));
  }
  const size_t j = std::ranges::max_element(spreads) - spreads.begin();
  for (size_t i = 0; i < x.rows(); ++i) {
    if (x(i, j) > folded(i, j)) std::ranges::copy(x.row(i), folded.row(i).begin());
  }
  return folded;
}

}  // namespace mercer
