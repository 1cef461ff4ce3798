#include "mercer/data/reflection.h"

#include "mercer/linalg/product.h"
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

Reflection Reflection::of_twins(size_t count) {
  Reflection swap = of_signs(std::vector<float>(2 * count, 1));
  std::ranges::rotate(swap.places, swap.places.begin() + count);
  return swap;
}

Matrix<float> Reflection::operator()(ConstView<float> x) const {
  Matrix<float> y(x.rows(), size());
  add(y, x);
  return y;
}

void Reflection::add(View<float> y, ConstView<float> x, bool squares) const {
  require(x.cols() == size(), "the reflection takes rows of ", size(), " values, not ", x.cols());
  const bool keeps_places = std::ranges::is_sorted(places);
  for_each_row(x.rows(), size(), [&](size_t i) {
    const auto add_from = [&](auto place) {  // The compiler vectorises the plain case.
      for (size_t j = 0; j < size(); ++j) y(i, j) += (squares ? 1 : signs[j]) * x(i, place(j));
    };
    keeps_places ? add_from(std::identity()) : add_from([&](size_t j) { return places[j]; });
  });
}

Matrix<float> Reflection::with_twins(ConstView<float> x, bool squares) const {
  Matrix<float> both(2 * x.rows(), x.cols());
  copy<float>(x, both.row_range(0, x.rows()));
  add(both.row_range(x.rows(), both.rows()), x, squares);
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
