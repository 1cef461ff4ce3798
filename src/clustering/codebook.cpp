#include "mercer/clustering/codebook.h"

#include "mercer/linalg/rows.h"

namespace mercer {

Codebook::Codebook(Matrix<float> words)
    : words_(std::move(words)), origin_(dominant_offset(words_)) {
  require(!words_.empty(), "a codebook needs at least one word");
  const Matrix<float> near = origin_.empty() ? words_ : centred(words_, origin_);
  bias_ = squared_row_norms(near);
  require(std::isfinite(simd::largest_magnitude(bias_)),
          "the values are too large to cluster; the data needs scaling");
  simd::scale(bias_, -0.5F);
  packed_ = PackedMatrix(transposed(near));
}

Codebook::Nearest Codebook::search(ConstView<float> x, Matrix<float>* distances) const {
  require(x.cols() == words_.cols(), "the codebook takes rows of ", words_.cols(), " values, not ",
          x.cols());
  constexpr size_t batch = 48;  // Its products are searched while still in the cache.
  Nearest found{Indices(x.rows()), std::vector<float>(x.rows())};
  parallel_ranges(x.rows(), 20 * batch, [&](size_t first, size_t last) {
    const auto largest = simd::routines().largest;
    auto scratch = Matrix<float>::uninitialized(distances != nullptr ? 0 : batch, size());
    for (size_t begin = first; begin < last; begin += batch) {
      const size_t end = std::min(last, begin + batch);
      const Matrix<float> shifted =
          origin_.empty() ? Matrix<float>() : centred(x.row_range(begin, end), origin_);
      const ConstView<float> rows = origin_.empty() ? x.row_range(begin, end) : shifted;
      const View<float> dots = distances != nullptr ? distances->row_range(begin, end)
                                                    : scratch.row_range(0, end - begin);
      multiply(rows, packed_, dots);
      for (size_t i = 0; i < rows.rows(); ++i) {
        const float own = simd::dot(rows.row(i), rows.row(i));
        const simd::Choice best = largest(&dots(i, 0), bias_.data(), size());
        found.words[begin + i] = best.index;
        found.squared_distances[begin + i] =
            std::max(0.0F, own - 2 * static_cast<float>(best.value));
        if (distances == nullptr) continue;
        simd::add_scaled(dots.row(i), 1, bias_);
        simd::scale(dots.row(i), -2, own);
        simd::clamp(dots.row(i), 0);
      }
    }
  });
  return found;
}

Codebook::Nearest Codebook::nearest(ConstView<float> x) const { return search(x, nullptr); }

Matrix<float> Codebook::squared_distances(ConstView<float> x, Nearest* found) const {
  auto distances = Matrix<float>::uninitialized(x.rows(), size());
  Nearest closest = search(x, &distances);
  if (found != nullptr) *found = std::move(closest);
  return distances;
}

}  // namespace mercer
