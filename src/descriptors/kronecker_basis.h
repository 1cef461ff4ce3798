// The eigenvectors of a Gaussian kernel on a grid, without forming its Gram matrix.
//
// That matrix is a Kronecker product with a factor per axis, so its eigenvectors are the products
// of the factors' eigenvectors. Centring mixes only the few that are not orthogonal to a constant.
#pragma once

#include "mercer/linalg/product.h"

namespace mercer {

/// exp(-gamma (x - y)^2) on `count` equally spaced points from `low` to 1.
class BasisAxis {
 public:
  BasisAxis(size_t count, double low, double gamma);

  [[nodiscard]] size_t size() const { return points_.size(); }
  [[nodiscard]] const std::vector<double>& eigenvalues() const { return values_; }
  /// The coordinates, in the eigenbasis, of the kernel values between x and the points.
  [[nodiscard]] std::vector<double> features(double x) const;
  /// The coordinates of the constant vector of unit length.
  [[nodiscard]] std::vector<double> constant() const;

 private:
  [[nodiscard]] std::vector<double> kernel_values(double x) const;
  [[nodiscard]] std::vector<double> coordinates(const std::vector<double>& vector) const;

  double gamma_;
  std::vector<double> points_, values_;
  Matrix<double> vectors_;
};

/// All products a[i] b[j], with j running fastest.
std::vector<double> kronecker(const std::vector<double>& a, const std::vector<double>& b);

/// Takes coordinates in the product of the axes' eigenbases to the leading principal components.
class KroneckerBasis {
 public:
  /// See KernelDescriptorOptions::exact.
  KroneckerBasis(const std::vector<BasisAxis>& axes, size_t components, bool exact);

  [[nodiscard]] const std::vector<double>& eigenvalues() const { return values_; }
  /// The only coordinates that `project` reads.
  [[nodiscard]] Indices inputs() const;
  /// From now on a row has `width` values, with coordinate i at layout[i].
  void rearrange(const Indices& layout, size_t width);
  /// The room that a row of coordinates must have after them.
  [[nodiscard]] size_t spare() const { return mixing_.cols(); }
  void project(View<float> coordinates, View<float> components) const;

 private:
  size_t width_ = 0;
  std::vector<double> values_;
  std::vector<uint32_t> mixed_;    ///< the coordinates that centring mixes
  PackedMatrix mixing_;            ///< from those to the spare room
  std::vector<uint32_t> sources_;  ///< of each component: a coordinate, or a spare place
  std::vector<float> scales_;
};

}  // namespace mercer
