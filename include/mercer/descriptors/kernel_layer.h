// A layer of a convolutional kernel network, learned without labels (Mairal, "End-to-end kernel
// learning with supervised convolutional kernel networks", 2016).
//
// Each patch x becomes the psi(x) of patch_kernel.h, with filters found by spherical k-means.
// Gaussian pooling then thins the grid. The result is a grid again, so layers stack.
#pragma once

#include "mercer/clustering/kmeans.h"
#include "mercer/data/descriptor_set.h"

namespace mercer {

/// Threads may share it.
class KernelLayer {
 public:
  KernelLayer() = default;
  /// Learns the filters from a sample of patches.
  KernelLayer(Matrix<float> patches, double alpha, KMeansOptions options,
              const Progress& progress = {});
  /// Each of the k filters has a twin, its reflection. The mirror image then gives the mirrored
  /// grid, with the twins' values swapped.
  KernelLayer(ConstView<float> patches, const Reflection& reflect, double alpha,
              KMeansOptions options, const Progress& progress = {});

  [[nodiscard]] const Matrix<float>& filters() const { return filters_; }

  /// psi of a grid of patches, pooled on a grid `pool` times coarser.
  DescriptorSet operator()(DescriptorSet patches, size_t pool) const;

  void fields(auto& archive) {
    archive(alpha_, filters_, inverse_root_);
    if (archive.reading()) pack();
  }

 private:
  KernelLayer(double alpha, Matrix<float> filters);
  void pack();

  float alpha_ = 0;
  Matrix<float> filters_, inverse_root_;
  PackedMatrix packed_filters_, packed_inverse_root_;
};

}  // namespace mercer
