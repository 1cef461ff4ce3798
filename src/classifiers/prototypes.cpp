#include "mercer/classifiers/prototypes.h"

#include "mercer/linalg/cholesky.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

/// Each class also counts a few rows that score only for it, as high as scores typically are.
Matrix<float> class_means(const Matrix<float>& scores, const Indices& classes) {
  constexpr float imagined_rows = 3;
  const size_t count = scores.cols();
  const float typical = simd::norm(scores.flat()) / std::sqrt(scores.rows()) + 1e-6F;
  Matrix<float> means(count, count, -imagined_rows * typical / count);
  std::vector<float> sizes(count, imagined_rows);
  for (size_t i = 0; i < classes.size(); ++i) {
    simd::add_scaled(means.row(classes[i]), 1, scores.row(i));
    ++sizes[classes[i]];
  }
  for (size_t c = 0; c < count; ++c) {
    means(c, c) += imagined_rows * typical;
    simd::scale(means.row(c), 1 / sizes[c]);
  }
  return means;
}

}  // namespace

Projection fit_prototypes(const Matrix<float>& left_out_scores, const Indices& classes) {
  const size_t count = left_out_scores.cols();
  std::vector<float> origin = column_means(left_out_scores);
  Matrix<float> scores = centred(left_out_scores, origin);
  const Matrix<float> means = class_means(scores, classes);

  simd::add_scaled(scores.flat(), -1, pick_rows(means, classes).flat());
  simd::normalize(scores.flat());  // W then has unit trace.
  Matrix<float> within = symmetric_product(transposed(scores));
  factor_with_ridge(within, 1.0 / count);
  Matrix<float> solved = to_matrix(transposed(means));
  solve_cholesky<float>(within, solved);

  Matrix<float> directions = to_matrix(transposed(solved));
  std::vector<float> lengths(count);  // squared, in the metric of W
  for (size_t c = 0; c < count; ++c) lengths[c] = simd::dot(directions.row(c), means.row(c));
  const float typical = simd::sum(lengths) / count;
  for (size_t c = 0; c < count; ++c) {
    simd::scale(directions.row(c),
                std::pow(lengths[c] / typical, -0.75F) / std::sqrt(count * typical));
  }
  return {std::move(origin), std::move(directions)};
}

}  // namespace mercer
