// k-means: the centres c that minimise sum_i min_j |x_i - c_j|^2.
//
//   const Codebook words = fit_kmeans(x, {.k = 256});
//
// Greedy k-means++ (Arthur and Vassilvitskii, 2007) seeds them. Lloyd's iteration (1982) then
// gives each row to its nearest centre and moves each centre to the mean of its rows. Bounds
// on the distances spare most of that search (src/clustering/bounded_search.h).
#pragma once

#include "mercer/clustering/codebook.h"
#include "mercer/core/progress.h"

namespace mercer {

struct KMeansOptions {
  size_t k = 256;
  size_t iterations = 20;  ///< fewer if no row changes its centre
  bool spherical = false;  ///< keep the centres at unit length
  uint64_t seed = 0;
};

/// An empty cluster takes over the worst-served row. With fewer than k distinct rows, some centres
/// repeat; with fewer than k rows, it refuses.
Codebook fit_kmeans(ConstView<float> x, const KMeansOptions& options = {},
                    const Progress& progress = {});

}  // namespace mercer
