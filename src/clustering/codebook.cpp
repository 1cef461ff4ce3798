#include "mercer/clustering/codebook.h"

#include <array>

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

Codebook::Nearest Codebook::search(ConstView<float> x, size_t count, const uint32_t* listed,
                                   Matrix<float>* distances) const {
  require(x.cols() == words_.cols(), "the codebook takes rows of ", words_.cols(), " values, not ",
          x.cols());
  constexpr size_t batch = 48;  // Its products are searched while still in the cache.
  Nearest found{Indices(count), std::vector<float>(count)};
  parallel_ranges(count, 20 * batch, [&](size_t first, size_t last) {
    const simd::Routines& routines = simd::routines();
    std::array<simd::Choice, batch> best;
    std::array<float, batch> own;
    auto scratch = Matrix<float>::uninitialized(distances != nullptr ? 0 : batch, size());
    auto picked = Matrix<float>::uninitialized(listed != nullptr ? batch : 0, x.cols());
    for (size_t begin = first; begin < last; begin += batch) {
      const size_t end = std::min(last, begin + batch);
      if (listed != nullptr)
        routines.copy_runs(picked.data(), x.data(), listed + begin, x.stride(), end - begin,
                           x.cols());
      ConstView<float> rows =
          listed != nullptr ? picked.row_range(0, end - begin) : x.row_range(begin, end);
      const Matrix<float> shifted = origin_.empty() ? Matrix<float>() : centred(rows, origin_);
      if (!origin_.empty()) rows = shifted;
      const View<float> dots = distances != nullptr ? distances->row_range(begin, end)
                                                    : scratch.row_range(0, end - begin);
      multiply(rows, packed_, dots);
      routines.largest(best.data(), dots.data(), rows.rows(), size(), bias_.data());
      routines.squared_norms(own.data(), rows.data(), rows.stride(), rows.rows(), rows.cols());
      for (size_t i = 0; i < rows.rows(); ++i) {
        found.words[begin + i] = best[i].index;
        found.squared_distances[begin + i] =
            std::max(0.0F, own[i] - 2 * static_cast<float>(best[i].value));
        if (distances == nullptr) continue;
        simd::add_scaled(dots.row(i), 1, bias_);
        simd::scale(dots.row(i), -2, own[i]);
        simd::clamp(dots.row(i), 0);
      }
    }
  });
  return found;
}

Codebook::Nearest Codebook::nearest(ConstView<float> x) const {
  return search(x, x.rows(), nullptr, nullptr);
}

Codebook::Nearest Codebook::nearest(ConstView<float> x, std::span<const uint32_t> rows) const {
  return search(x, rows.size(), rows.data(), nullptr);
}

Matrix<float> Codebook::squared_distances(ConstView<float> x, Nearest* found) const {
  auto distances = Matrix<float>::uninitialized(x.rows(), size());
  Nearest closest = search(x, x.rows(), nullptr, &distances);
  if (found != nullptr) *found = std::move(closest);
  return distances;
}

}  // namespace mercer
