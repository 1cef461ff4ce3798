#include "families.h"

namespace mercer {

void declare_views(Options& options, AugmentOptions& views) {
  options("shift", views.shift, {0, 1000}, "adds four views, moved diagonally by this many pixels");
  options("zoom", views.zoom, fraction, "adds views enlarged by 1 + zoom, 1 + 2 zoom, ...");
  options("zooms", views.zooms, {1, 16}, "how many enlarged views");
  options("rotate", views.rotate, {0, 180},
          "adds two views, turned by this many degrees either way");
}

void declare_pooling(Options& options, Pooling& pooling) {
  options("grid", pooling.grid, {1, 64}, "pools in grid x grid cells");
  options("pyramid", pooling.pyramid, {0, 16},
          "if positive, pools in the grids 1, 2, ..., pyramid instead");
  options("overlap", pooling.overlap, {0, 100},
          "if positive, cells are Gaussian windows with this deviation, in cells");
}

void declare_count(Options& options, ComponentCount& count) {
  options("components", count.components, {0, 1e6}, "the most components to keep; 0 sets no limit");
  options("variance", count.variance, {positive.low, 1},
          "keeps no more components than explain this share of the variance");
}

Reflection reflection_of(const DescriptorSet& set) {
  require(static_cast<bool>(set.reflection),
          "mirror=true needs descriptors from dsift, hog, or ckn or patches of images, with "
          "mirror=true on each stage since that learns");
  return set.reflection();
}

void DescriptorProjection::declare(Options& options) {
  options("mirror", mirror, "learns from the mirror images too, as `fisher(mirror=true)` needs");
}

void DescriptorProjection::learn_pca(const DescriptorSets& sets, size_t samples,
                                     const PcaOptions& options, uint64_t seed) {
  if (mirror) {
    const Reflection reflect = reflection_of(sets[0]);
    std::tie(projection, reflection) =
        fit_mirrored_pca(sample_descriptors(sets, samples, seed), reflect, options);
  } else {
    projection = fit_pca(sample_descriptors(sets, samples, seed), options);
  }
}

DescriptorSet DescriptorProjection::operator()(DescriptorSet set) const {
  set.values = projection(set.values);
  set.reflection = nullptr;
  if (mirror) set.reflection = [known = reflection] { return known; };
  return set;
}

void VocabularyOptions::declare(Options& options) {
  options("k", k, {1, 1e6}, "the size of the vocabulary");
  options("iterations", iterations, {0, 1e5}, "of learning it");
  options("samples", samples, sample_count,
          "the most descriptors to learn it from; 4,000 to a word suffice");
}

}  // namespace mercer
