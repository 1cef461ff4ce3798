// Separable filters and gradients of image planes.
#pragma once

#include <vector>

#include "mercer/linalg/matrix.h"

namespace mercer {

/// What lies outside a plane.
enum class Border { repeat, zero };

/// With zeros all around.
Matrix<float> padded(ConstView<float> plane, size_t margin);

/// 2 radius + 1 samples of a Gaussian, summing to 1.
std::vector<float> gaussian_taps(double sigma, size_t radius);

/// Correlates with `down` along columns and `across` along rows: equally many taps, an odd number.
Matrix<float> filter(ConstView<float> plane, std::span<const float> down,
                     std::span<const float> across, Border border);

Matrix<float> gaussian_blur(ConstView<float> plane, double sigma);

struct Gradients {
  Matrix<float> magnitude;
  Matrix<float> turns;  ///< the direction from the x axis towards the y axis, from 0 to 1
};

/// By the differences [-1, 0, 1], with the border repeated.
Gradients gradients(ConstView<float> plane);

}  // namespace mercer
