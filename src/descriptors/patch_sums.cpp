#include "patch_sums.h"

#include "mercer/linalg/scratch.h"

namespace mercer {
namespace {

using simd::band_width, simd::most_places;

/// Padded with zeros to a band.
Matrix<float> band_columns(const Matrix<float>& table, std::span<const size_t> columns) {
  Matrix<float> part(table.rows(), band_width);
  for (size_t i = 0; i < table.rows(); ++i) {
    for (size_t j = 0; j < columns.size(); ++j) part(i, j) = table(i, columns[j]);
  }
  return part;
}

}  // namespace

PatchSums::PatchSums(const BasisAxis& position, size_t size, const AttributeBasis& attributes,
                     const Indices& wanted)
    : places_(size, most_places), layout_(most_places * most_places * attributes.size) {
  for (size_t z = 0; z < size; ++z)
    std::ranges::copy(position.features(static_cast<double>(z) / size), places_.row(z).data());

  const size_t features = attributes.size;
  Indices needs(features), order = all_indices(features);
  for (const size_t sum : wanted) {
    const size_t place = sum / features;
    size_t& need = needs[sum % features];
    need = std::max({need, place / most_places + 1, place % most_places + 1});
  }
  std::erase_if(order, [&](size_t feature) { return needs[feature] == 0; });
  std::ranges::stable_sort(order, std::greater(), [&](size_t feature) { return needs[feature]; });

  for (size_t first = 0; first < order.size(); first += band_width) {
    const auto members =
        std::span(order).subspan(first, std::min(band_width, order.size() - first));
    Band& band = bands_.emplace_back(needs[members[0]], width_);
    for (const Matrix<float>& table : attributes.tables)
      band.tables.push_back(band_columns(table, members));
    for (size_t p = 0; p < band.places; ++p) {
      for (size_t q = 0; q < band.places; ++q, width_ += band_width) {
        for (size_t i = 0; i < members.size(); ++i)
          layout_[(p * most_places + q) * features + members[i]] = width_ + i;
      }
    }
  }
}

void PatchSums::compute(const AttributeMap& map, const WindowGrid& grid, size_t row,
                        View<float> k) const {
  thread_local Scratch scratch;
  const size_t top = grid.down.start(row), width = map.weights.cols(), tables = map.entries.size();
  simd::PatchRow patches{.weights = &map.weights(top, 0),
                         .width = width,
                         .places = places_.data(),
                         .size = places_.rows(),
                         .first = grid.across.first,
                         .step = grid.across.spacing,
                         .count = grid.across.count,
                         .scratch = scratch.view(width, most_places * band_width).data()};
  for (size_t t = 0; t < tables; ++t) patches.entries[t] = &map.entries[t](top, 0);
  for (const Band& band : bands_) {
    simd::FeatureBand features{band.places};
    for (size_t t = 0; t < tables; ++t)
      features.tables[t] = band.tables[tables == 1 ? 0 : t + 1].data();
    simd::routines().patch_sums(&k(0, band.start), k.stride(), patches, features);
  }
}

}  // namespace mercer
