#include "mercer/data/whitening.h"

#include "recent.h"

#include <numbers>

#include "mercer/linalg/eigen.h"
#include "mercer/linalg/product.h"

namespace mercer {
namespace {

constexpr size_t side = 3, patch_area = side * side;

/// Calls visit(row of P^T, first patch, first pixel, length) for each run of pixels along a line.
template <class Visit>
void for_each_run(Shape shape, Visit visit) {
  const size_t down = shape.height - side + 1, across = shape.width - side + 1;
  for (size_t k = 0; k < shape.channels * patch_area; ++k) {
    for (size_t y = 0; y < down; ++y)
      visit(k, y * across,
            (k / patch_area * shape.height + y + k % patch_area / side) * shape.width + k % side,
            across);
  }
}

/// P^T: a column per patch.
Matrix<double> cut(const std::vector<double>& pixels, Shape shape) {
  auto patches = Matrix<double>::uninitialized(
      shape.channels * patch_area, (shape.height - side + 1) * (shape.width - side + 1));
  for_each_run(shape, [&](size_t k, size_t patch, size_t pixel, size_t length) {
    std::copy_n(&pixels[pixel], length, &patches(k, patch));
  });
  return patches;
}

std::vector<double> average(const Matrix<double>& patches, Shape shape) {
  std::vector<double> pixels(shape.size());
  for_each_run(shape, [&](size_t k, size_t patch, size_t pixel, size_t length) {
    for (size_t i = 0; i < length; ++i) pixels[pixel + i] += patches(k, patch + i);
  });
  const auto shares = [](size_t length) {
    std::vector<double> share(length);
    for (size_t i = 0; i < length; ++i)
      share[i] = 1.0 / std::min({i + 1, length - i, side, length - side + 1});
    return share;
  };
  const std::vector<double> down = shares(shape.height), across = shares(shape.width);
  for (size_t line = 0; line < shape.channels * shape.height; ++line) {
    const double share = down[line % shape.height];
    for (size_t x = 0; x < shape.width; ++x) pixels[line * shape.width + x] *= share * across[x];
  }
  return pixels;
}

Matrix<float> cosine_basis(size_t length) {
  Matrix<float> basis(length, length);
  for (size_t u = 0; u < length; ++u) {
    for (size_t x = 0; x < length; ++x)
      basis(u, x) = static_cast<float>(std::cos(std::numbers::pi * u * (x + 0.5) / length));
  }
  for (size_t u = 0; u < length; ++u) simd::normalize(basis.row(u));
  return basis;
}

struct Restoration {
  Restoration(Shape shape, double power)
      : down(cosine_basis(shape.height)),
        across(cosine_basis(shape.width)),
        gains(shape.height, shape.width) {
    const auto response = [](size_t u, size_t length) {
      return std::pow((1 + 2 * std::cos(std::numbers::pi * u / length)) / 3, 2);
    };
    for (size_t u = 0; u < shape.height; ++u) {
      for (size_t v = 0; v < shape.width; ++v)
        gains(u, v) = static_cast<float>(
            std::pow(1.02 - response(u, shape.height) * response(v, shape.width), -power));
    }
    gains(0, 0) = 0;
  }

  Matrix<float> down, across, gains;
};

Restoration restoration(Shape shape, double power) { return {shape, power}; }

float root_mean_square(std::span<const float> values) {
  return simd::norm(values) / std::sqrt(static_cast<float>(values.size()));
}

}  // namespace

Image whiten(const Image& image) {
  const Shape shape = image.shape();
  require(std::min(shape.height, shape.width) >= side, "whitening needs images of at least 3x3");
  Matrix<double> patches = cut({image.flat().begin(), image.flat().end()}, shape);
  for (size_t first = 0; first < patches.rows(); first += patch_area) {
    std::vector<double> sums(patches.cols());
    for (size_t k = 0; k < patch_area; ++k) simd::add_scaled(sums, 1, patches.row(first + k));
    for (size_t k = 0; k < patch_area; ++k)
      simd::add_scaled(patches.row(first + k), -1.0 / patch_area, sums);
  }
  patches = cut(average(patches, shape), shape);

  const Eigenpairs<double> scatter = symmetric_eigen(symmetric_product(patches));
  const double null_below = std::max(1e-12 * scatter.values[0], 1e-20);
  const Matrix<float> filter = matrix_function(
      scatter, [&](double value) { return value > null_below ? std::pow(value, -0.25) : 0; });
  Image whitened(shape);
  std::ranges::copy(average(product(Matrix<double>(filter.view()), patches), shape),
                    whitened.flat().data());
  return whitened;
}

bool is_whitened(const Image& image) {
  // The challenge's images reach 0.27 on the first measure and stay above 0.47 on the second.
  const std::span<const float> pixels = image.flat();
  const float spread = root_mean_square(pixels), energy = simd::dot(pixels, pixels);
  for (size_t c = 0; c < image.channels(); ++c) {
    if (std::abs(simd::sum(image.flat(c))) > 0.5F * spread * image.shape().area()) return false;
  }
  const float roughness = 2 * (energy - simd::dot(pixels.subspan(1), pixels));
  return roughness >= 0.35F * energy &&
         std::ranges::any_of(pixels, [&](float value) { return value <= -spread; });
}

Image restore(const Image& image, double power) {
  const Restoration& plan = recent<restoration>(image.shape(), power);
  Image restored(image.shape());
  for (size_t c = 0; c < image.channels(); ++c) {
    Matrix<float> spectrum = product(product(plan.down, image.plane(c)), transposed(plan.across));
    simd::multiply(spectrum.flat(), plan.gains.flat());
    multiply(transposed(plan.down), product(spectrum, plan.across), restored.plane(c));
  }
  return restored;
}

Image in_unit_range(Image image) {
  // Resampling a photograph overshoots a little, so one negative pixel proves nothing.
  const auto negative = std::ranges::count_if(image.flat(), [](float value) { return value < 0; });
  const float spread = root_mean_square(image.flat());
  if (negative == 0 || simd::sum(image.flat()) > 0.2F * spread * image.shape().size()) return image;
  simd::scale(image.flat(), 0.2F / spread, 0.5F);
  simd::clamp(image.flat(), 0, 1);
  return image;
}

}  // namespace mercer
