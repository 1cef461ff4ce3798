#include "mercer/data/filters.h"

#include "mercer/simd/simd.h"

namespace mercer {

Matrix<float> padded(ConstView<float> plane, size_t margin) {
  Matrix<float> wide(plane.rows() + 2 * margin, plane.cols() + 2 * margin);
  for (size_t y = 0; y < plane.rows(); ++y)
    std::ranges::copy(plane.row(y), &wide(y + margin, margin));
  return wide;
}

std::vector<float> gaussian_taps(double sigma, size_t radius) {
  std::vector<float> taps(2 * radius + 1);
  for (size_t k = 0; k < taps.size(); ++k) {
    const float offset = static_cast<float>(k) - static_cast<float>(radius);
    taps[k] = offset * offset;
  }
  simd::exp(taps, static_cast<float>(-0.5 / (sigma * sigma)));
  simd::scale(taps, 1 / simd::sum(taps));
  return taps;
}

Matrix<float> filter(ConstView<float> plane, std::span<const float> down,
                     std::span<const float> across, Border border) {
  require(down.size() == across.size() && down.size() % 2 == 1,
          "filters need the same odd number of taps");
  const auto correlate = simd::routines().filter;
  const size_t height = plane.rows(), width = plane.cols(), radius = down.size() / 2;
  auto result = Matrix<float>::uninitialized(height, width);
  Matrix<float> line(1, width + 2 * radius);
  std::vector<float> folded;
  for (size_t y = 0; y < height; ++y) {
    const size_t above = radius - std::min(radius, y),
                 below = radius - std::min(radius, height - 1 - y);
    std::span<const float> taps = down.subspan(above, down.size() - above - below);
    if (border == Border::repeat && above + below > 0) {  // Taps past the border fall on it.
      folded.assign_range(taps);
      folded.front() += simd::sum(down.first(above));
      folded.back() += simd::sum(down.last(below));
      taps = folded;
    }
    correlate(&line(0, radius), width, &plane(y + above - radius, 0), plane.stride(), taps.data(),
              taps.size());
    if (border == Border::repeat) {
      std::fill_n(line.data(), radius, line(0, radius));
      std::fill_n(line.data() + radius + width, radius, line(0, radius + width - 1));
    }
    correlate(&result(y, 0), width, line.data(), 1, across.data(), across.size());
  }
  return result;
}

Matrix<float> gaussian_blur(ConstView<float> plane, double sigma) {
  const std::vector<float> taps = gaussian_taps(sigma, static_cast<size_t>(std::ceil(3.5 * sigma)));
  return filter(plane, taps, taps, Border::repeat);
}

Gradients gradients(ConstView<float> plane) {
  const size_t height = plane.rows(), width = plane.cols();
  auto dx = Matrix<float>::uninitialized(height, width),
       dy = Matrix<float>::uninitialized(height, width);
  for (size_t y = 0; y < height; ++y) {
    const float *row = &plane(y, 0), *above = &plane(y - (y > 0 ? 1 : 0), 0),
                *below = &plane(std::min(y + 1, height - 1), 0);
    float *across = &dx(y, 0), *down = &dy(y, 0);
    for (size_t x = 0; x < width; ++x) down[x] = below[x] - above[x];
    for (size_t x = 1; x + 1 < width; ++x) across[x] = row[x + 1] - row[x - 1];
    across[0] = width > 1 ? row[1] - row[0] : 0;
    across[width - 1] = width > 1 ? row[width - 1] - row[width - 2] : 0;
  }
  simd::routines().polar(dx.data(), dy.data(), height * width);
  return {std::move(dx), std::move(dy)};
}

}  // namespace mercer
