// The sums of pixels' features over patches, weighted by functions of their places.
#pragma once

#include "vector.h"

namespace mercer::simd {
namespace {

/// Two vectors of features, summed with each of several weights.
template <size_t Places>
struct PlaceSums {
  /// `weights` has one for each place.
  [[gnu::always_inline]] void add(const float* weights, Floats low, Floats high) {
#pragma GCC unroll 5
    for (size_t p = 0; p < Places; ++p) {
      sums[p][0] += weights[p] * low;
      sums[p][1] += weights[p] * high;
    }
  }
  [[gnu::always_inline]] void write(float* to, size_t stride) const {
#pragma GCC unroll 5
    for (size_t p = 0; p < Places; ++p) {
      store(to + p * stride, sums[p][0]);
      store(to + p * stride + lanes<float>, sums[p][1]);
    }
  }

  Floats sums[Places][2]{};
};

template <size_t Places, size_t Tables>
void sum_columns(const PatchRow row, const FeatureBand& band, size_t feature) {
  for (size_t x = 0; x < row.width; ++x) {
    PlaceSums<Places> column;
    for (size_t y = 0, pixel = x; y < row.size; ++y, pixel += row.width) {
      Floats low = broadcast(row.weights[pixel]), high = low;
#pragma GCC unroll 3
      for (size_t t = 0; t < Tables; ++t) {
        const float* features = band.tables[t] + row.entries[t][pixel] * band_width + feature;
        low *= load(features);
        high *= load(features + lanes<float>);
      }
      column.add(row.places + y * most_places, low, high);
    }
    column.write(row.scratch + x * Places * 2 * lanes<float>, 2 * lanes<float>);
  }
}

template <size_t Places>
void sum_across(const PatchRow row, float* k, size_t k_stride) {
  constexpr size_t pair = 2 * lanes<float>;
  for (size_t j = 0; j < row.count; ++j, k += k_stride) {
    for (size_t p = 0; p < Places; ++p) {
      const float* column = row.scratch + ((row.first + j * row.step) * Places + p) * pair;
      PlaceSums<Places> patch;
      for (size_t x = 0; x < row.size; ++x, column += Places * pair)
        patch.add(row.places + x * most_places, load(column), load(column + lanes<float>));
      patch.write(k + p * Places * band_width, band_width);
    }
  }
}

template <size_t Places = most_places>
void patch_sums(float* k, size_t k_stride, const PatchRow& row, const FeatureBand& band) {
  if constexpr (Places > 1) {
    if (band.places < Places) return patch_sums<Places - 1>(k, k_stride, row, band);
  }
  for (size_t feature = 0; feature < band_width; feature += 2 * lanes<float>) {
    (row.entries[1] == nullptr ? sum_columns<Places, 1> : sum_columns<Places, 3>)(row, band,
                                                                                  feature);
    sum_across<Places>(row, k + feature, k_stride);
  }
}

}  // namespace
}  // namespace mercer::simd
