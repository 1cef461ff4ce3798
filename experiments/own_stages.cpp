// A kernel and a descriptor of your own. Copy this file into extensions/ and build again:
//
//   ./run cv --demo --recipe 'concat(hog, roughness(cell=4)) | cauchy(width=2) | svm'
#include "mercer/data/filters.h"
#include "mercer/pipeline/kernel_step.h"
#include "mercer/simd/simd.h"

namespace {

using namespace mercer;

/// k(x, y) = 1 / (1 + |x - y|^2 / (width typical)), where `typical` is a usual squared distance.
struct CauchyStep : VectorKernelStep {
  double width = 1;

  void declare(Options& options) override {
    options("width", width, positive, "in typical squared distances");
  }

  [[nodiscard]] Kernel kernel(double typical) const override {
    const auto shape = [scale = static_cast<float>(width * typical)](std::span<float> sums) {
      for (float& squared_distance : sums) squared_distance = 1 / (1 + squared_distance / scale);
    };
    return {"cauchy", Pairing::squared_difference, shape};
  }
};

/// One value per cell: the mean length of the grey image's gradient.
DescriptorSet roughness(const Image& image, size_t cell) {
  const WindowGrid grid(image.shape(), cell, cell, "one cell");
  const Matrix<float> lengths = gradients(to_grey(image).plane(0)).magnitude;
  DescriptorSet set(grid, 1);
  for (size_t t = 0; t < set.size(); ++t) {
    const Matrix<float> window(lengths.block(grid.down.start(t / grid.across.count),
                                             grid.across.start(t % grid.across.count), cell, cell));
    set.values(t, 0) = simd::sum(window.flat()) / window.flat().size();
  }
  return set;
}

struct RoughnessStep : Step {
  size_t cell = 8;

  void declare(Options& options) override {
    options("cell", cell, {1, 256}, "a cell's side, in pixels");
  }

  Data apply(const Data& data, Context& context) const override {
    return each(data, data.images(), context,
                [this](const Image& image) { return roughness(image, cell); });
  }
};

const bool added = add_stage({"cauchy",
                              {Kind::vectors},
                              Kind::kernel,
                              "A kernel with heavy tails.",
                              make_step<CauchyStep>}) &&
                   add_stage({"roughness",
                              {Kind::images},
                              Kind::descriptors,
                              "The mean gradient of each cell.",
                              make_step<RoughnessStep>});

}  // namespace
