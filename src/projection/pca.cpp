#include "mercer/projection/pca.h"

#include "mercer/linalg/rows.h"

namespace mercer {

Projection::Projection(std::vector<float> origin, Matrix<float> directions)
    : origin_(std::move(origin)),
      directions_(std::move(directions)),
      packed_(transposed(directions_)) {
  require(origin_.size() == directions_.cols(),
          "a projection's origin and directions differ in length");
}

Matrix<float> Projection::operator()(ConstView<float> x) const {
  require(x.cols() == origin_.size(), "the projection takes rows of ", origin_.size(),
          " values, not ", x.cols());
  auto y = Matrix<float>::uninitialized(x.rows(), directions_.rows());
  parallel_ranges(x.rows(), 96, [&](size_t begin, size_t end) {
    multiply(centred(x.row_range(begin, end), origin_), packed_, y.row_range(begin, end));
  });
  return y;
}

Eigenpairs<float> principal_pairs(ConstView<float> scatter, ComponentCount count) {
  double total = 0;
  for (size_t i = 0; i < scatter.rows(); ++i) total += scatter(i, i);
  require(std::isfinite(total), "the values are too large for PCA; the data needs scaling");
  const size_t most =
      count.components == 0 ? scatter.rows() : std::min(count.components, scatter.rows());
  const auto significant = [](const std::vector<float>& values) -> size_t {
    return std::ranges::count_if(values,
                                 [&](float value) { return value > 1e-6F * std::abs(values[0]); });
  };
  const auto wanted = [&](const std::vector<float>& values) {
    double explained = 0;
    for (size_t i = 0; count.variance < 1 && i < std::min(most, values.size()); ++i) {
      explained += values[i];
      if (total > 0 && explained >= count.variance * total) return i + 1;
    }
    if (count.variance == 1) return most;
    if (values.empty()) return 1UZ;
    // The missing values are no larger than those found, which bounds their number from below.
    const double missing =
        (count.variance * total - explained) / std::max(values[values.size() / 4], 1e-30F);
    return static_cast<size_t>(std::min<double>(most, values.size() + std::max(1.0, missing)));
  };
  Eigenpairs<float> pairs = leading_eigen(scatter, wanted, 1e-4F);
  const size_t kept = significant(pairs.values);
  require(kept > 0,
          "there are no principal components: the training rows do not vary, or are one sample");
  pairs.values.resize(kept);
  pairs.vectors.reshape(kept, scatter.cols());
  return pairs;
}

Projection fit_pca(ConstView<float> x, const PcaOptions& options) {
  std::vector<float> mean = column_means(x);
  Eigenpairs<float> pairs;
  if (x.cols() <= x.rows()) {
    pairs = principal_pairs(scatter(x, mean), options.count);
  } else {  // If X X^T v = value v, then X^T v is an eigenvector of the larger X^T X.
    const Matrix<float> rows = centred(x, mean);
    pairs = principal_pairs(symmetric_product(rows), options.count);
    pairs.vectors = product(pairs.vectors, rows);
    normalize_rows(pairs.vectors);
    fix_signs<float>(pairs.vectors);
  }
  const double floor = options.floor * simd::sum(pairs.values) / pairs.values.size();
  for (size_t i = 0; i < pairs.values.size(); ++i) {
    const double variance = (pairs.values[i] + floor) / (x.rows() - 1);
    simd::scale(pairs.vectors.row(i), static_cast<float>(std::pow(variance, -options.whiten / 2)));
  }
  return {std::move(mean), std::move(pairs.vectors)};
}

std::pair<Projection, Reflection> fit_mirrored_pca(ConstView<float> x, const Reflection& reflect,
                                                   const PcaOptions& options) {
  const Projection plain = fit_pca(reflect.with_twins(x), options);
  // Rounding mixes even and odd directions of nearly equal variance, so each keeps its larger part.
  Matrix<float> directions = plain.directions();
  const Matrix<float> reflected = reflect(directions);
  std::vector<float> signs;
  for (size_t i = 0; i < directions.rows(); ++i) {
    const std::span<float> v = directions.row(i);
    const float length = simd::norm(v);
    simd::add_scaled(v, signs.emplace_back(simd::dot(v, reflected.row(i)) < 0 ? -1 : 1),
                     reflected.row(i));
    simd::scale(v, length / simd::norm(v));
  }
  return {{plain.origin(), std::move(directions)}, Reflection::of_signs(std::move(signs))};
}

}  // namespace mercer
