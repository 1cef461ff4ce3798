#include "families.h"
#include "mercer/linalg/rows.h"
#include "mercer/pipeline/kernel_solver.h"
#include "mercer/projection/kernel_features.h"
#include "mercer/projection/kernel_pca.h"
#include "mercer/projection/skdes.h"

namespace mercer {
namespace {

/// Applies a learned Projection to each descriptor, or to each vector.
struct ProjectionStep : Learner {
  DescriptorProjection map;

  using Learner::Learner;
  Data apply(const Data& data, Context& context) const override {
    if (data.kind() == Kind::vectors)
      return output(data, share(map.projection(*data.matrix(context))));
    return each(data, data.descriptors(), context,
                [this](DescriptorSet set) { return map(std::move(set)); });
  }
  void archive(Archive& archive) override { map.fields(archive); }
};

struct PcaStep : ProjectionStep {
  PcaOptions settings;
  bool whiten = false;
  size_t samples = 100'000;

  PcaStep() : ProjectionStep(Learns::from_rows) {}
  void declare(Options& options) override {
    declare_count(options, settings.count);
    options("whiten", whiten, "gives each component unit variance");
    options("samples", samples, sample_count,
            "the most descriptors to learn from; vectors are all used");
    map.declare(options);
  }
  void learn(const Data& data, Context& context) override {
    settings.whiten = whiten ? 1 : 0;
    if (data.kind() == Kind::descriptors)
      return map.learn_pca(data.holding().descriptors(), samples, settings, context.seed);
    require(!map.mirror, "pca(mirror=true) takes descriptors, not vectors");
    map.projection = fit_pca(*data.matrix(context), settings);
  }
};

struct SkdesStep : ProjectionStep {
  SkdesOptions settings;
  Pooling pooling{.pyramid = 4};
  size_t samples = 5000;

  void declare(Options& options) override {
    options("rank", settings.rank, {1, 1e5}, "the most dimensions to keep");
    options("neighbours", settings.neighbours, {1, 1000}, "target neighbours of each image");
    options("pull", settings.pull, non_negative,
            "the weight of the distances to them: the paper's lambda");
    options("penalty", settings.penalty, fraction,
            "on the trace, as a share of the least that leaves nothing");
    options("step", settings.step, {1e-6, 1e6},
            "the mean target distance after the first iteration, which sets RDA's gamma");
    options("whiten", settings.whiten, fraction,
            "how far the cells are whitened first, as a preconditioner");
    options("iterations", settings.iterations, {1, 1e5}, "of RDA");
    options("shrink", settings.shrink, fraction,
            "the share of the final metric that is that of the whitened cells, without labels");
    options("components", settings.components, {0, 1e6},
            "the metric acts on so many principal components of the cells; 0 means all");
    options("pyramid", pooling.pyramid, {1, 16}, "distances sum over the grids 1, 2, ..., pyramid");
    options("samples", samples, {2, 1e9}, "the most images to learn from");
  }
  void learn(const Data& data, Context& context) override {
    data.labels.require_learnable(data.size());
    // An image's own copies would be its target neighbours, so only originals take part.
    Indices rows = stratified_holdout(
                       data.labels,
                       std::max(0.0, 1 - static_cast<double>(samples * data.copies) / data.size()),
                       context.seed, data.copies)
                       .training;
    std::erase_if(rows, [&](size_t row) { return row % data.copies != 0; });
    const auto means = data.descriptors().picked(rows).map(
        [this](const DescriptorSet& set) { return mean_descriptors(set, pooling); });
    map.projection = fit_skdes(collect_rows(means, context.progress, "pooling"), means[0].cols(),
                               data.labels.picked(rows), settings, context.progress);
  }
};

struct FourierStep : BlindLearner {
  size_t count = 2048;
  std::optional<double> sigma;
  FourierFeatures features;

  void declare(Options& options) override {
    options("components", count, {1, 1e6}, "the number of features");
    options("sigma", sigma, {1e-15, 1e15}, "the Gaussian kernel's width");
  }
  void learn(const Data& data, Context& context) override {
    const SharedMatrix x = data.matrix(context);
    const double width =
        sigma ? *sigma : std::sqrt(typical_pairwise(Pairing::squared_difference, *x) / 4);
    if (!sigma) found("sigma", width);
    features = {column_means(*x), count, width, context.seed};
  }
  Data apply(const Data& data, Context& context) const override {
    return output(data, share(features(*data.matrix(context))));
  }
  void archive(Archive& archive) override { archive(features); }
};

/// Turns a kernel into vectors.
struct KernelMapStep : KernelSolver {
  KernelMapStep() : KernelSolver(Learns::from_rows) {}
  [[nodiscard]] virtual Expansion map(const Gram& gram, uint64_t seed) const = 0;

  Expansion solve(const Gram& gram, const Data& rows, Context& context) override {
    return *context.cache.remember(key(), name(), rows.keep(),
                                   [&] { return map(gram, context.seed); });
  }
  void archive(Archive& archive) override {
    KernelSolver::archive(archive);
    if (Expansion always_empty; archive.version() == 1) archive(always_empty);
  }
};

struct KpcaStep : KernelMapStep {
  ComponentCount count;

  void declare(Options& options) override { declare_count(options, count); }
  void require_room(size_t rows, bool /*linear_kernel*/) const override {
    require_room_for_kernel_pca(rows);
  }
  [[nodiscard]] Expansion map(const Gram& gram, uint64_t /*seed*/) const override {
    return fit_kernel_pca(gram, count).components;
  }
  Data fit(const Data& data, Context& context, const Step* earlier) override {
    Data mapped = KernelMapStep::fit(data, context, earlier);
    const SharedMatrix y = mapped.matrix(context);
    found("components", y->cols());
    if (y->cols() < 2) return mapped;
    findings.embedding = {Matrix<float>(y->block(0, 0, y->rows(), 2)),
                          squared_row_norms(to_matrix(transposed(*y)))};
    simd::scale(findings.embedding.variances, 1.0F / y->rows());
    return mapped;
  }
};

struct NystromStep : KernelMapStep {
  size_t landmarks = 1000;

  void declare(Options& options) override {
    options("components", landmarks, {1, 1e6}, "the number of landmark rows");
  }
  [[nodiscard]] Expansion map(const Gram& gram, uint64_t seed) const override {
    return fit_nystrom(gram, landmarks, seed);
  }
};

}  // namespace

std::vector<Stage> projection_stages() {
  using enum Kind;
  return {
      stage<PcaStep>("pca", {descriptors, vectors}, std::nullopt,
                     "Principal components of each descriptor, or of each vector."),
      stage<SkdesStep>(
          "skdes", {descriptors}, descriptors,
          "A low-rank projection of any descriptors, learned from the images' labels by RDA."),
      stage<FourierStep>(
          "fourier", {vectors}, vectors,
          "Random Fourier features, whose dot products approach the Gaussian kernel."),
      stage<KpcaStep>("kpca", {kernel}, vectors,
                      "Kernel PCA. Null and negative directions are dropped."),
      stage<NystromStep>(
          "nystrom", {kernel}, vectors,
          "Features whose dot products approach the kernel, from random landmark rows."),
  };
}

}  // namespace mercer
