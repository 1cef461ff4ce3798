#include "mercer/kernels/expansion.h"

#include "mercer/linalg/product.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

/// The function to which each coefficient of a row on `side` belongs, among `count` sides.
Indices pairs_of(size_t side, size_t count) {
  Indices pairs;
  for (size_t other = 0; other < count; ++other) {
    const auto [a, b] = std::minmax(side, other);
    if (a != b) pairs.push_back(a * count - a * (a + 1) / 2 + b - a - 1);
  }
  return pairs;
}

/// `columns` says where each support row's kernel values are.
Matrix<float> combine_pairs(const Expansion& expansion, ConstView<float> samples,
                            const Indices& columns) {
  require(columns.size() == expansion.sides.size(),
          "the kernel values must have a column for each support row");
  const Indices rows = all_indices(samples.rows());
  std::vector<Indices> members(expansion.coefficients.cols() + 1);
  for (size_t i = 0; i < expansion.sides.size(); ++i) members[expansion.sides[i]].push_back(i);
  Indices by_side;
  for (const Indices& side : members) by_side.append_range(side);
  const Matrix<float> k = pick_block(samples, rows, pick(columns, by_side));
  Matrix<float> f(rows.size(), expansion.functions());
  for (size_t side = 0, left = 0; side < members.size(); left += members[side++].size()) {
    if (members[side].empty()) continue;
    const Matrix<float> shares = product(k.block(0, left, rows.size(), members[side].size()),
                                         pick_rows(expansion.coefficients, members[side]));
    const Indices pairs = pairs_of(side, members.size());
    for_each_row(rows.size(), pairs.size(), [&](size_t i) {
      for (size_t j = 0; j < pairs.size(); ++j) f(i, pairs[j]) += shares(i, j);
    });
  }
  return f;
}

Matrix<float> with_bias(Matrix<float> f, const std::vector<float>& bias) {
  if (!bias.empty()) add_to_rows(f, 1, bias);
  return f;
}

}  // namespace

Expansion Expansion::from_dense(const Matrix<float>& dense, std::vector<float> bias,
                                const Indices& sides) {
  Indices support;
  for (size_t i = 0; i < dense.rows(); ++i) {
    if (simd::largest_magnitude(dense.row(i)) != 0) support.push_back(i);
  }
  if (support.empty()) support.push_back(0);
  return {support, pick_rows(dense, support), std::move(bias), false,
          sides.empty() ? sides : pick(sides, support)};
}

size_t Expansion::functions() const {
  const size_t columns = coefficients.cols();
  return sides.empty() ? columns : columns * (columns + 1) / 2;
}

Matrix<float> Expansion::dense(size_t begin, size_t end) const {
  if (sides.empty()) return Matrix<float>(coefficients.row_range(begin, end));
  Matrix<float> all(end - begin, functions());
  for (size_t i = begin; i < end; ++i) {
    const Indices pairs = pairs_of(sides[i], coefficients.cols() + 1);
    for (size_t j = 0; j < pairs.size(); ++j) all(i - begin, pairs[j]) = coefficients(i, j);
  }
  return all;
}

Matrix<float> Expansion::evaluate(ConstView<float> samples) const {
  if (primal || support == all_indices(samples.cols())) return combine(samples);
  require(std::ranges::all_of(support, [&](size_t column) { return column < samples.cols(); }),
          "the kernel values must have a column for each training sample");
  if (!sides.empty()) return with_bias(combine_pairs(*this, samples, support), bias);
  return combine(pick_block(samples, all_indices(samples.rows()), support));
}

Matrix<float> Expansion::combine(ConstView<float> with_support) const {
  return with_bias(sides.empty()
                       ? product(with_support, coefficients)
                       : combine_pairs(*this, with_support, all_indices(with_support.cols())),
                   bias);
}

Matrix<float> Expansion::evaluate(const Gram& gram, const Indices& rows,
                                  const Indices& trained_on) const {
  constexpr size_t batch = 2048;
  require(!primal || gram.features() != nullptr, "a primal solution needs the kernel's features");
  auto f = Matrix<float>::uninitialized(rows.size(), functions());
  for (size_t begin = 0; begin < rows.size(); begin += batch) {
    const size_t end = std::min(rows.size(), begin + batch);
    const Indices part(rows.data() + begin, rows.data() + end);
    copy<float>(primal ? combine(*gram.features()->picked(part).matrix())
                       : combine(gram.block(part, pick(trained_on, support))),
                f.row_range(begin, end));
  }
  return f;
}

}  // namespace mercer
