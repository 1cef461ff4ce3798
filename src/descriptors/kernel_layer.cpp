#include "mercer/descriptors/kernel_layer.h"

#include "mercer/descriptors/patch_kernel.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

/// Row i holds the Gaussian weights of output i over a line of inputs.
Matrix<float> line_pooling(size_t inputs, size_t pool) {
  Matrix<float> weights(divide_up(inputs, pool), inputs);
  const float spacing = static_cast<float>(inputs) / weights.rows();
  for (size_t i = 0; i < weights.rows(); ++i) {
    for (size_t j = 0; j < inputs; ++j) {
      const float offset = (j + 0.5F) / spacing - (i + 0.5F);
      weights(i, j) = offset * offset;
    }
  }
  simd::exp(weights.flat(), pool == 1 ? -100 : -2);  // a deviation of half the spacing
  for (size_t i = 0; i < weights.rows(); ++i)
    simd::scale(weights.row(i), 1 / simd::sum(weights.row(i)));
  // Tails this small only make denormal numbers, which are slow.
  std::ranges::replace_if(weights.flat(), [](float weight) { return weight < 1e-6F; }, 0);
  return weights;
}

Matrix<float> typical_directions(Matrix<float> patches, KMeansOptions options,
                                 const Progress& progress) {
  normalize_rows(patches);
  options.spherical = true;
  return fit_kmeans(patches, options, progress).words();
}

}  // namespace

KernelLayer::KernelLayer(Matrix<float> patches, double alpha, KMeansOptions options,
                         const Progress& progress)
    : KernelLayer(alpha, typical_directions(std::move(patches), options, progress)) {}

KernelLayer::KernelLayer(ConstView<float> patches, const Reflection& reflect, double alpha,
                         KMeansOptions options, const Progress& progress)
    : KernelLayer(alpha, reflect.with_twins(typical_directions(reflect.on_one_side(patches),
                                                               options, progress))) {}

KernelLayer::KernelLayer(double alpha, Matrix<float> filters)
    : alpha_(static_cast<float>(alpha)),
      filters_(std::move(filters)),
      inverse_root_(FilterGram(filters_, alpha_, 1e-3).inverse_root()) {
  pack();
}

void KernelLayer::pack() {
  packed_filters_ = PackedMatrix(transposed(filters_));
  packed_inverse_root_ = PackedMatrix(inverse_root_);
}

DescriptorSet KernelLayer::operator()(DescriptorSet patches, size_t pool) const {
  require(patches.grid_columns > 0 && pool > 0,
          "a kernel layer needs patches on a grid and a positive pool");
  const size_t width = patches.grid_columns, height = patches.size() / width,
               depth = filters_.rows();
  std::vector<float> lengths(patches.size());
  simd::routines().normalize_rows(patches.values.data(), patches.size(), patches.dimension(), true,
                                  0, lengths.data());

  // Pooling is linear, so it can precede the costly product with kappa(Z Z^T)^(-1/2).
  const Matrix<float> down = line_pooling(height, pool), across = line_pooling(width, pool);
  auto narrowed = Matrix<float>::uninitialized(height, across.rows() * depth);
  auto responses = Matrix<float>::uninitialized(patches.size(), depth);
  multiply(patches.values, packed_filters_, responses);
  Matrix<float> weights = across;
  for (size_t y = 0; y < height; ++y) {
    const View<float> line = responses.row_range(y * width, (y + 1) * width);
    apply_kappa({line.data(), width * depth}, alpha_);
    for (size_t j = 0; j < across.rows(); ++j)
      simd::routines().multiply(&weights(j, 0), &across(j, 0), &lengths[y * width], width);
    multiply(weights, line, {&narrowed(y, 0), across.rows(), depth});
  }
  Matrix<float> pooled = product(down, narrowed);
  pooled.reshape(down.rows() * across.rows(), depth);
  auto result = DescriptorSet::uninitialized(
      WindowGrid({down.rows(), across.rows(), 1}, 1, 1, "a cell"), depth);
  multiply(pooled, packed_inverse_root_, result.values);
  return result;
}

}  // namespace mercer
