#include "mercer/descriptors/orientation_blocks.h"

#include "mercer/simd/simd.h"

namespace mercer {
namespace {

/// A histogram per pixel and plane, with a margin of empty pixels all round.
Matrix<float> pixel_histograms(std::span<const Gradients> planes, const BlockLayout& layout,
                               size_t margin) {
  const size_t height = planes[0].turns.rows(), width = planes[0].turns.cols();
  const size_t depth = planes.size() * layout.bins;
  const auto bins = static_cast<int32_t>(layout.bins);
  const auto bins_per_turn = static_cast<float>(layout.is_signed ? bins : 2 * bins);
  Matrix<float> votes(height + 2 * margin, (width + 2 * margin) * depth);
  for (size_t y = 0; y < height; ++y) {
    for (size_t p = 0; p < planes.size(); ++p) {
      simd::routines().vote(&votes(y + margin, margin * depth + p * layout.bins), depth, bins,
                            bins_per_turn, planes[p].turns.row(y).data(),
                            planes[p].magnitude.row(y).data(), width);
    }
  }
  return votes;
}

std::vector<float> triangle_taps(size_t cell) {
  std::vector<float> taps(cell + cell / 2 * 2);
  for (size_t k = 0; k < taps.size(); ++k)
    taps[k] = 1 - std::abs(k - (taps.size() - 1) / 2.0F) / cell;
  return taps;
}

/// A direction t becomes half a turn less t.
Reflection block_reflection(const BlockLayout& layout, size_t planes) {
  const size_t bins = layout.bins, half_turn = layout.is_signed ? bins / 2 : 0;
  Reflection cell{.signs = std::vector<float>(planes * bins, 1)};
  for (size_t j = 0; j < planes * bins; ++j)
    cell.places.push_back(j / bins * bins + (bins + half_turn - j % bins) % bins);
  return Reflection::of_grid(layout.cells, cell);
}

}  // namespace

std::vector<Gradients> channel_gradients(const Image& image) {
  std::vector<Gradients> planes;
  planes.reserve(image.channels());
  for (size_t c = 0; c < image.channels(); ++c) planes.push_back(gradients(image.plane(c)));
  return planes;
}

DescriptorSet orientation_blocks(std::span<const Gradients> planes, const BlockLayout& layout) {
  require(!planes.empty() && layout.bins > 0, "orientation histograms need a plane and a bin");
  const simd::Routines& routines = simd::routines();
  const Shape shape{planes[0].turns.rows(), planes[0].turns.cols(), 1};
  const WindowGrid grid(shape, layout.cell * layout.cells, layout.step, "one block");
  const size_t depth = planes.size() * layout.bins, cell_count = layout.cells * layout.cells;
  const std::vector<float> taps = triangle_taps(layout.cell);
  const Matrix<float> votes = pixel_histograms(planes, layout, layout.cell / 2);

  // Row y holds the cells whose top is y, for each left edge. Only rows in use are filled.
  auto cells = Matrix<float>::uninitialized(shape.height, (shape.width - layout.cell + 1) * depth);
  require(cells.flat().size() <= UINT32_MAX, "the image is too large for so many orientation bins");
  std::vector<bool> filled(shape.height);
  std::vector<float> columns(votes.cols());
  std::vector<uint32_t> starts(grid.across.count * cell_count);
  for (size_t j = 0, k = 0; j < grid.across.count; ++j) {
    for (size_t down = 0; down < layout.cells; ++down) {
      for (size_t across = 0; across < layout.cells; ++across) {
        starts[k++] = down * layout.cell * cells.cols() +
                      (grid.across.start(j) + across * layout.cell) * depth;
      }
    }
  }
  auto set = DescriptorSet::uninitialized(grid, cell_count * depth);
  if (!layout.is_signed || layout.bins % 2 == 0)
    set.reflection = [layout, count = planes.size()] { return block_reflection(layout, count); };
  for (size_t i = 0; i < grid.down.count; ++i) {
    for (size_t down = 0; down < layout.cells; ++down) {
      const size_t y = grid.down.start(i) + down * layout.cell;
      if (filled[y]) continue;
      filled[y] = true;
      routines.filter(columns.data(), columns.size(), &votes(y, 0), votes.cols(), taps.data(),
                      taps.size());
      routines.filter(&cells(y, 0), cells.cols(), columns.data(), depth, taps.data(), taps.size());
    }
    routines.copy_runs(&set.values(i * grid.across.count, 0), &cells(grid.down.start(i), 0),
                       starts.data(), 1, starts.size(), depth);
  }
  return set;
}

void normalize_blocks(Matrix<float>& blocks, BlockNorm norm, double floor) {
  if (norm == BlockNorm::none) return;
  const auto normalize = simd::routines().normalize_rows;
  const bool euclidean = norm == BlockNorm::l2 || norm == BlockNorm::l2_clipped;
  normalize(blocks.data(), blocks.rows(), blocks.cols(), euclidean, static_cast<float>(floor),
            nullptr);
  if (norm == BlockNorm::root) simd::signed_power(blocks.flat(), 0.5);
  if (norm == BlockNorm::l2_clipped) {
    simd::clamp(blocks.flat(), 0, 0.2F);
    normalize(blocks.data(), blocks.rows(), blocks.cols(), true, 1e-3F, nullptr);
  }
}

}  // namespace mercer
