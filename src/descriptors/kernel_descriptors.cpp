#include "mercer/descriptors/kernel_descriptors.h"

#include "mercer/data/whitening.h"
#include "patch_sums.h"

namespace mercer {
namespace {

constexpr float least_patch_weight = 0.8F;

BasisAxis position_axis() { return {simd::most_places, 0, 3}; }

std::vector<BasisAxis> after_positions(std::vector<BasisAxis> axes) {
  axes.insert(axes.begin(), 2, position_axis());
  return axes;
}

}  // namespace

struct KernelDescriptors::Plan {
  Plan(const KernelDescriptorOptions& given, const AttributeBasis& attributes)
      : options(given),
        basis(after_positions(attributes.axes), given.components, given.exact),
        sums(position_axis(), given.size, attributes, basis.inputs()) {
    basis.rearrange(sums.layout(), sums.width());
  }

  /// What a patch's weights are divided by.
  [[nodiscard]] float patch_weight(ConstView<float> weights) const {
    if (options.type == PixelAttribute::colour)
      return static_cast<float>(options.size * options.size);
    float squares = 0;
    for (size_t y = 0; y < weights.rows(); ++y)
      squares += simd::dot(weights.row(y), weights.row(y));
    return std::max(std::sqrt(squares), least_patch_weight);
  }

  KernelDescriptorOptions options;
  KroneckerBasis basis;
  PatchSums sums;
};

KernelDescriptors::KernelDescriptors(const KernelDescriptorOptions& options)
    : plan_(std::make_shared<Plan>(options, AttributeBasis(options.type))) {}

const std::vector<double>& KernelDescriptors::eigenvalues() const {
  return plan_->basis.eigenvalues();
}

DescriptorSet KernelDescriptors::operator()(const Image& image) const {
  const Plan& plan = *plan_;
  const size_t size = plan.options.size;
  const WindowGrid grid(image.shape(), size, plan.options.step, "one patch");
  const AttributeMap map = pixel_attributes(in_unit_range(image), plan.options.type);

  auto k = Matrix<float>::uninitialized(grid.across.count, plan.sums.width() + plan.basis.spare());
  auto set = DescriptorSet::uninitialized(grid, plan.options.components);
  for (size_t row = 0; row < grid.down.count; ++row) {
    const View descriptors = set.values.row_range(row * k.rows(), (row + 1) * k.rows());
    plan.sums.compute(map, grid, row, k);  // k_ij = sum_z w(z) k_a(a(z), x_i) k_p(z, y_j)
    plan.basis.project(k, descriptors);    // V^T k
    for (size_t j = 0; j < k.rows(); ++j) {
      const View w = map.weights.block(grid.down.start(row), grid.across.start(j), size, size);
      simd::scale(descriptors.row(j), 1 / plan.patch_weight(w));
    }
  }
  return set;
}

}  // namespace mercer
