#include "mercer/kernels/gram_products.h"

#include "mercer/linalg/product.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

constexpr float levels = INT16_MAX;

/// Independent errors of deviation s make a matrix of norm 2 s sqrt(n) (Wigner).
double rounding_norm(const Gram& gram) {
  const Indices some = Random(0).sample(gram.size(), 64);
  const double unit = simd::largest_magnitude(gram.block(some, some).flat()) / levels;
  return 2 * unit / std::sqrt(12) * std::sqrt(gram.size());
}

/// Returns the unit.
float round_to_shorts(const Matrix<float>& k, int16_t* shorts) {
  const float unit = simd::largest_magnitude(k.flat()) / levels;
  simd::routines().to_shorts(shorts, std::isnormal(unit) ? 1 / unit : 0, k.data(), k.flat().size());
  return unit;
}

}  // namespace

GramProducts::GramProducts(const Gram& gram, double slack) : gram_(gram) {
  if (gram.stored()) return;
  if (gram.features() != nullptr) {
    features_ = gram.features()->gathered();
    return;
  }
  const size_t n = gram.size(), room = memory_budget() / 2;
  const size_t longest = std::clamp(static_cast<size_t>(std::sqrt(room)) / 16, 48UZ, 1488UZ);
  const size_t side = round_up(divide_up(n, divide_up(n, longest)), 48), area = side * side;
  for (size_t top = 0; top < n; top += side) {
    for (size_t left = top; left < n; left += side)
      tiles_.push_back({top, left, std::min(side, n - top), std::min(side, n - left)});
  }
  rounds_ = tiles_.size() * area * sizeof(float) > room && rounding_norm(gram) < slack;
  const size_t tile_bytes = area * (rounds_ ? sizeof(int16_t) : sizeof(float));
  const size_t kept = std::min(tiles_.size(), std::min(room, memory_left() / 4 * 3) / tile_bytes);
  shorts_ = Matrix<int16_t>::uninitialized(rounds_ ? kept : 0, area);
  floats_ = Matrix<float>::uninitialized(rounds_ ? 0 : kept, area);
  parallel_while_room(kept, [&](size_t t) {
    const Matrix<float> k = computed(tiles_[t]);
    if (rounds_) {
      tiles_[t].unit = round_to_shorts(k, &shorts_(t, 0));
    } else {
      std::ranges::copy(k.flat(), &floats_(t, 0));
    }
  });
}

Matrix<float> GramProducts::computed(const Tile& tile) const {
  return gram_.block(index_range(tile.top, tile.top + tile.height),
                     index_range(tile.left, tile.left + tile.width));
}

// A tile that is not kept is rounded too, so that the result does not depend on the free memory.
void GramProducts::for_strips(size_t t,
                              const std::function<void(size_t, ConstView<float>)>& visit) const {
  constexpr size_t strip_height = 48;
  const Tile& tile = tiles_[t];
  const bool kept = t < floats_.rows() + shorts_.rows();
  const Matrix<float> fresh = kept ? Matrix<float>() : computed(tile);
  Buffer<int16_t> fresh_shorts(rounds_ ? fresh.flat().size() : 0);
  const float unit = rounds_ && !kept ? round_to_shorts(fresh, fresh_shorts.data()) : tile.unit;
  auto restored = Matrix<float>::uninitialized(rounds_ ? strip_height : 0, tile.width);
  for (size_t i = 0; i < tile.height; i += strip_height) {
    const size_t rows = std::min(strip_height, tile.height - i), first = i * tile.width;
    if (rounds_) {
      simd::routines().from_shorts(restored.data(), unit,
                                   kept ? &shorts_(t, first) : fresh_shorts.data() + first,
                                   rows * tile.width);
    }
    visit(i, {rounds_ ? restored.data()
              : kept  ? &floats_(t, first)
                      : &fresh(i, 0),
              rows, tile.width});
  }
}

void GramProducts::add(size_t t, ConstView<float> v, Matrix<float>& sums) const {
  const Tile& tile = tiles_[t];
  const bool has_mirror_image = tile.left > tile.top;
  const PackedMatrix far_side(transposed(v.block(0, tile.left, v.rows(), tile.width)));
  auto mirrored = Matrix<float>::uninitialized(has_mirror_image ? tile.height : 0, v.rows());
  for_strips(t, [&](size_t i, ConstView<float> strip) {
    if (has_mirror_image) multiply(strip, far_side, mirrored.row_range(i, i + strip.rows()));
    multiply(v.block(0, tile.top + i, v.rows(), strip.rows()), strip,
             sums.block(0, tile.left, v.rows(), tile.width), add_to);
  });
  for (size_t i = 0; i < mirrored.rows(); ++i) {
    for (size_t j = 0; j < v.rows(); ++j) sums(j, tile.top + i) += mirrored(i, j);
  }
}

Matrix<float> GramProducts::operator()(ConstView<float> v) const {
  if (gram_.stored()) return to_matrix(transposed(product(gram_.values(), transposed(v))));
  if (tiles_.empty()) return features_.projections(features_.combinations(v));
  // The groups of tiles are fixed, so that the sums do not depend on the threads.
  const size_t bytes = v.rows() * v.cols() * sizeof(float);
  std::vector<Matrix<float>> sums(std::clamp<size_t>(memory_budget() / 32 / bytes, 1, 16));
  parallel_while_room(sums.size(), [&](size_t group) {
    sums[group] = Matrix<float>(v.rows(), v.cols());
    for (size_t t = group; t < tiles_.size(); t += sums.size()) add(t, v, sums[group]);
  });
  for (const Matrix<float>& part : std::span(sums).subspan(1))
    simd::add_scaled(sums[0].flat(), 1, part.flat());
  return std::move(sums[0]);
}

}  // namespace mercer
