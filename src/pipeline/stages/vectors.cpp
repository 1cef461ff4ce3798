#include "families.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

struct FlattenStep : Step {
  bool mirror = false;

  void declare(Options& options) override {
    options("mirror", mirror,
            "adds the mirror image's descriptors, at no cost; they must lie on a grid");
  }
  Data apply(const Data& data, Context& context) const override {
    if (!mirror) return output(data, data.rows(context));
    require(data.kind() == Kind::descriptors,
            "flatten(mirror=true) takes descriptors, not vectors");
    return each(data, data.descriptors(), context, [](const DescriptorSet& set) {
      return with_mirror_descriptors(set, reflection_of(set));
    });
  }
};

struct NormalizeStep : Step {
  double power = 1;

  void declare(Options& options) override {
    options("power", power, {0.01, 1}, "each value v first becomes sign(v) abs(v)^power");
  }
  Data apply(const Data& data, Context& context) const override {
    return changed_rows(data, context, [this](View<float> x) {
      for (size_t i = 0; i < x.rows(); ++i) simd::signed_power(x.row(i), static_cast<float>(power));
      normalize_rows(x);
    });
  }
};

struct StandardizeStep : Learner {
  bool rescale = true;
  size_t samples = 0;
  std::vector<float> mean, factors;

  StandardizeStep() : Learner(Learns::from_rows) {}
  void declare(Options& options) override {
    options("scale", rescale, "divides by the deviation too; a constant feature becomes 0");
    options("samples", samples, {0, 1e9},
            "learns from at most so many rows, which lets the rest stream; 0 uses all");
  }
  void learn(const Data& data, Context& context) override {
    const SharedMatrix x = samples == 0 || samples >= data.size()
                               ? data.matrix(context, false)
                               : share(collect_rows(data.vectors(context).picked(
                                     Random(context.seed).sample(data.size(), samples))));
    mean = column_means(*x);
    if (!rescale) return;
    for (const double variance : column_variances(*x, mean))
      factors.push_back(variance > 1e-70 ? static_cast<float>(1 / std::sqrt(variance)) : 0);
  }
  Data apply(const Data& data, Context& context) const override {
    return changed_rows(data, context, [this](View<float> x) {
      add_to_rows(x, -1, mean);
      for (size_t i = 0; factors.size() == mean.size() && i < x.rows(); ++i)
        simd::multiply(x.row(i), factors);
    });
  }
  void archive(Archive& archive) override { archive(mean, factors); }
};

struct QuantizeStep : Step {
  Data apply(const Data& data, Context& context) const override {
    return output(data, context.cache.remember(output_key(data), name(), data.keep(), [&] {
      const Vectors vectors = data.rows(context);
      const size_t width = vectors.width();
      require_rows_fit(data.size(), 2 * width,
                       text("working on quantized vectors of ", width, " values"));
      QuantizedMatrix rows(data.size(), width);
      Meter meter(context.progress, "features", data.size());
      visit_rows(vectors, 0, data.size(), width, meter,
                 [&](size_t i, std::span<const float> values) { rows.set_row(i, values); });
      return rows;
    }));
  }
};

}  // namespace

std::vector<Stage> vector_stages() {
  using enum Kind;
  return {
      stage<FlattenStep>(
          "flatten", {vectors}, vectors,
          "Concatenates a set's descriptors, for a stage such as pca that could take either."),
      stage<NormalizeStep>("normalize", {vectors}, vectors, "Scales each vector to unit length."),
      stage<StandardizeStep>(
          "standardize", {vectors}, vectors,
          "Subtracts each feature's training mean, and divides by its deviation."),
      stage<QuantizeStep>("quantize", {vectors}, vectors,
                          "Keeps 7 bits of each value: a quarter of the memory, and a quicker "
                          "linear kernel for long "
                          "vectors."),
  };
}

}  // namespace mercer
