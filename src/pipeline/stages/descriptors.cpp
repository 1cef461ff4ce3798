#include "families.h"
#include "mercer/descriptors/dense_sift.h"
#include "mercer/descriptors/kernel_descriptors.h"
#include "mercer/descriptors/kernel_layer.h"
#include "mercer/descriptors/patches.h"
#include "mercer/pipeline/drawn_steps.h"

namespace mercer {
namespace {

void declare_norm(Options& options, BlockNorm& norm) {
  options.choice("norm", norm, {"l2", "l2hys", "l1", "root", "none"},
                 "of each descriptor; l2hys clips at 0.2, root is the square root of l1");
}

struct DenseSiftStep : Step {
  DenseSiftOptions settings;

  void declare(Options& options) override {
    options("cell", settings.cell, pixel_count, "a cell's side, in pixels");
    options("cells", settings.cells, {1, 16}, "a descriptor's side, in cells");
    options("step", settings.step, pixel_count, "between descriptors, in pixels");
    options("bins", settings.bins, {1, 360}, "directions in a cell");
    options("scales", settings.scales, {1, 16},
            "each further scale shrinks the image by the root of 2");
    options.choice("colour", settings.colour, {"grey", "rgb", "opponent"},
                   "the planes that are described together");
    declare_norm(options, settings.norm);
    options("floor", settings.floor, {0, 100},
            "added to each norm, as a share of the image's mean; it damps flat regions");
  }
  Data apply(const Data& data, Context& context) const override {
    return each(data, data.images(), context,
                [this](Image image) { return dense_sift(std::move(image), settings); });
  }
};

struct KdesStep : Step {
  KernelDescriptorOptions settings;
  std::optional<KernelDescriptors> describe;

  void declare(Options& options) override {
    options.choice("type", settings.type,
                   {"gradient", "colour", "shape", "localcolour", "contrast"},
                   "the pixels' attribute; shape is the local binary pattern, localcolour is "
                   "locally normalised, and contrast is that for each channel alone, without hue");
    options("size", settings.size, {1, 256}, "a patch's side, in pixels");
    options("step", settings.step, pixel_count, "between patches, in pixels");
    options("components", settings.components, {1, 6399}, "of the basis' kernel PCA");
    options("exact", settings.exact,
            "scales the components so that dot products approach the match kernel");
  }
  void prepare(const std::vector<Chain>& /*members*/) override { describe.emplace(settings); }
  Data apply(const Data& data, Context& context) const override {
    return each(data, data.images(), context, describe.value());
  }
};

/// Patches of images, or of the grid that an earlier stage gave.
struct PatchOptions {
  size_t size, step = 1;

  void declare(Options& options) {
    options("size", size, {1, 256}, "a patch's side, in pixels or descriptors");
    options("step", step, pixel_count, "between patches");
  }
  [[nodiscard]] DescriptorSets cut(const Data& data) const {
    const DescriptorSets grids =
        data.kind() == Kind::images ? data.images().map(pixel_grid) : data.descriptors();
    return grids.map([*this](const DescriptorSet& grid) { return cut_patches(grid, size, step); });
  }
};

struct PatchesStep : BlindLearner {
  PatchOptions patches{.size = 6};
  bool contrast = true;
  double floor = 0.3;
  PcaOptions pca{.whiten = 1, .floor = 0.1};
  size_t samples = 100'000;
  DescriptorProjection map;

  void declare(Options& options) override {
    patches.declare(options);
    options("contrast", contrast, "subtracts each patch's mean and divides by its length");
    options("floor", floor, {0, 100},
            "added to that length, as a share of the image's typical one");
    options("whiten", pca.whiten, fraction, "how far the principal components are evened out");
    options("components", pca.count.components, {0, 1e6},
            "the most components to keep; 0 keeps all");
    options("samples", samples, sample_count, "the most patches to learn the whitening from");
    map.declare(options);
  }
  void prepare(const std::vector<Chain>& /*members*/) override {
    if (pca.whiten == 0 && pca.count.components == 0) traits_.learns = Learns::nothing;
  }
  [[nodiscard]] DescriptorSet normalized(DescriptorSet set) const {
    if (contrast) normalize_contrast(set.values, floor);
    return set;
  }
  void learn(const Data& data, Context& context) override {
    map.learn_pca(patches.cut(data.holding()).map([this](DescriptorSet set) {
      return normalized(std::move(set));
    }),
                  samples, pca, context.seed);
  }
  Data apply(const Data& data, Context& context) const override {
    return each(data, patches.cut(data), context, [this](DescriptorSet set) {
      set = normalized(std::move(set));
      if (traits_.learns != Learns::nothing) set = map(std::move(set));
      return set;
    });
  }
  void archive(Archive& archive) override { map.fields(archive); }
};

struct CknStep : BlindLearner, WithVocabulary {
  PatchOptions patches{.size = 3};
  VocabularyOptions filters{.k = 128, .iterations = 10};
  double alpha = 3;
  size_t pool = 2;
  bool mirror = false;
  KernelLayer layer;

  void declare(Options& options) override {
    patches.declare(options);
    filters.declare(options);
    options("alpha", alpha, {positive.low, 80},
            "the sharpness of the kernel exp(alpha (cosine - 1))");
    options("pool", pool, pixel_count, "how many times coarser the resulting grid is");
    options("mirror", mirror,
            "gives each of the k filters a mirrored twin, as a later `mirror=true` needs");
  }
  void learn(const Data& data, Context& context) override {
    const DescriptorSets sets = patches.cut(data.holding());
    const Reflection reflect = mirror ? reflection_of(sets[0]) : Reflection();
    Matrix<float> x = sample_descriptors(sets, filters.sample_size(), context.seed);
    const KMeansOptions options = filters.kmeans(context);
    layer = mirror ? KernelLayer(x, reflect, alpha, options, context.progress)
                   : KernelLayer(std::move(x), alpha, options, context.progress);
  }
  Data apply(const Data& data, Context& context) const override {
    return each(data, patches.cut(data), context, [this](DescriptorSet set) {
      set = layer(std::move(set), pool);
      if (mirror)
        set.reflection = [pairs = set.dimension() / 2] { return Reflection::of_twins(pairs); };
      return set;
    });
  }
  void archive(Archive& archive) override { archive(layer); }
  [[nodiscard]] const Matrix<float>& vocabulary() const override { return layer.filters(); }
};

}  // namespace

void HogStep::declare(Options& options) {
  options("cell", settings.cell, pixel_count, "a cell's side, in pixels");
  options("block", settings.block, {1, 64}, "a block's side, in cells");
  options("step", settings.step, {0, pixel_count.high},
          "between blocks, in pixels; 0 means one cell");
  options("bins", settings.bins, {1, 360}, "orientations in a cell");
  options("signed", settings.is_signed, "tells opposite directions apart");
  declare_norm(options, settings.norm);
  options.choice("channels", settings.channels, {"each", "strongest"},
                 "blocks for each channel, or for each pixel's strongest");
}

Data HogStep::apply(const Data& data, Context& context) const {
  return each(data, data.images(), context,
              [this](const Image& image) { return hog(image, settings); });
}

void SiftStep::declare(Options& options) {
  options("layers", settings.layers, {1, 16}, "scales in an octave");
  options("sigma", settings.sigma, {0.5, 16}, "the first scale");
  options("contrast", settings.contrast, non_negative,
          "the least difference of Gaussians, times layers");
  options("edge", settings.edge, {1, 1e6}, "the largest ratio of principal curvatures");
  options.all.push_back({"neighbours", "how many an extremum must beat", "6, 26",
                         [this](std::string_view word) {
                           settings.neighbours = word == "6" ? 6 : 26;
                           return word == "6" || word == "26";
                         },
                         [this] { return std::to_string(settings.neighbours); }});
  options("cells", settings.cells, {1, 8}, "a descriptor is cells x cells histograms");
  options("keypoints", settings.keypoints, {0, 1e9},
          "keeps only so many of the strongest; 0 keeps all");
  options("upsample", settings.upsample, "doubles the image first");
  declare_norm(options, settings.norm);
}

Data SiftStep::apply(const Data& data, Context& context) const {
  return each(data, data.images(), context,
              [this](const Image& image) { return sift(image, settings).descriptors; });
}

std::vector<Stage> descriptor_stages() {
  using enum Kind;
  return {
      stage<HogStep>("hog", {images}, descriptors,
                     "Histograms of oriented gradients, a descriptor per block."),
      stage<SiftStep>("sift", {images}, descriptors,
                      "SIFT keypoints and their descriptors. An image may have none."),
      stage<DenseSiftStep>("dsift", {images}, descriptors, "Upright SIFT descriptors on a grid."),
      stage<KdesStep>("kdes", {images}, descriptors,
                      "Kernel descriptors of gradient, colour or shape."),
      stage<PatchesStep>("patches", {images, descriptors}, descriptors,
                         "Centred, contrast-normalised and whitened patches."),
      stage<CknStep>("ckn", {images, descriptors}, descriptors,
                     "A convolutional kernel layer with k filters. Layers stack."),
  };
}

}  // namespace mercer
