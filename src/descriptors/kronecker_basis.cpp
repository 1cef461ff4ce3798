#include "kronecker_basis.h"

#include "mercer/linalg/eigen.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

/// The eigenpairs of (I - u u^T) diag(values) (I - u u^T).
/// Symmetry makes many eigenvalues equal, and rounding would choose among their eigenvectors
/// differently on each processor. A tiny, fixed disturbance makes that choice instead.
Eigenpairs<double> centred_pairs(const std::vector<double>& values, const std::vector<double>& u) {
  Random random(0);
  Matrix<double> root = Matrix<double>::identity(u.size());
  for (size_t i = 0; i < u.size(); ++i) {
    simd::add_scaled(root.row(i), -u[i], u);
    simd::scale(root.row(i), std::sqrt(values[i] * (1 + 1e-6 * random.uniform(-1, 1))));
  }
  return symmetric_eigen(symmetric_product(transposed(root)));
}

}  // namespace

BasisAxis::BasisAxis(size_t count, double low, double gamma) : gamma_(gamma), points_(count) {
  for (size_t i = 0; i < count; ++i) points_[i] = low + (1 - low) * i / (count - 1);
  Matrix<double> gram(count, count);
  for (size_t i = 0; i < count; ++i)
    std::ranges::copy(kernel_values(points_[i]), gram.row(i).data());
  Eigenpairs<double> pairs = symmetric_eigen(std::move(gram));
  values_ = std::move(pairs.values);
  vectors_ = std::move(pairs.vectors);
  // An odd vector's largest element has a twin of opposite sign, so rounding would pick its sign.
  for (size_t i = 0; i < count; ++i)
    simd::scale(vectors_.row(i), std::copysign(1.0, vectors_(i, 0)));
}

std::vector<double> BasisAxis::kernel_values(double x) const {
  std::vector<double> values = points_;
  for (double& value : values) value = std::exp(-gamma_ * (x - value) * (x - value));
  return values;
}

std::vector<double> BasisAxis::coordinates(const std::vector<double>& vector) const {
  std::vector<double> result(size());
  for (size_t i = 0; i < size(); ++i) result[i] = simd::dot(vector, vectors_.row(i));
  return result;
}

std::vector<double> BasisAxis::features(double x) const { return coordinates(kernel_values(x)); }

std::vector<double> BasisAxis::constant() const {
  return coordinates(std::vector(size(), 1 / std::sqrt(size())));
}

std::vector<double> kronecker(const std::vector<double>& a, const std::vector<double>& b) {
  std::vector<double> products;
  for (const double x : a) {
    for (const double y : b) products.push_back(x * y);
  }
  return products;
}

KroneckerBasis::KroneckerBasis(const std::vector<BasisAxis>& axes, size_t components, bool exact) {
  std::vector<double> values{1}, constant{1};
  for (const BasisAxis& axis : axes) {
    values = kronecker(values, axis.eigenvalues());
    constant = kronecker(constant, axis.constant());
  }
  const size_t size = width_ = values.size();
  require(components > 0 && components < size, "this kernel descriptor has from 1 to ", size - 1,
          " components");
  Indices mixed, candidates;
  for (size_t i = 0; i < size; ++i)
    (!exact && std::abs(constant[i]) > 1e-9 ? mixed : candidates).push_back(i);
  Eigenpairs<double> centred;
  if (!mixed.empty()) centred = centred_pairs(pick(values, mixed), pick(constant, mixed));
  for (const double value : centred.values) {
    candidates.push_back(values.size());
    values.push_back(value);
  }
  // Equal eigenvalues abound. Rounding keeps their order the same on every processor.
  std::ranges::stable_sort(
      candidates, {}, [&](size_t i) { return -std::round(1e6 * std::log(std::abs(values[i]))); });
  candidates.resize(components);
  values_ = pick(values, candidates);

  Indices used;
  for (const size_t source : candidates) {
    sources_.push_back(source < size ? source : size + used.size());
    if (source >= size) used.push_back(source - size);
    scales_.push_back(exact ? static_cast<float>(1 / std::sqrt(values[source])) : 1);
  }
  Matrix<float> mixing(pick_rows(centred.vectors, used).view());
  for (size_t i = 0; i < used.size(); ++i) {  // As above, but here ties come from swapping axes.
    const std::span<float> row = mixing.row(i);
    const float peak = simd::largest_magnitude(row);
    simd::scale(row, std::copysign(1.0F, *std::ranges::find_if(row, [&](float x) {
                                     return std::abs(x) > 0.9F * peak;
                                   })));
  }
  mixed_.assign(mixed.begin(), mixed.end());
  mixing_ = PackedMatrix(transposed(mixing));
}

Indices KroneckerBasis::inputs() const {
  Indices read(mixed_.begin(), mixed_.end());
  std::ranges::copy_if(sources_, std::back_inserter(read), [&](size_t i) { return i < width_; });
  return read;
}

void KroneckerBasis::rearrange(const Indices& layout, size_t width) {
  for (uint32_t& i : mixed_) i = layout[i];
  for (uint32_t& i : sources_) i = i < width_ ? layout[i] : i - width_ + width;
  width_ = width;
}

void KroneckerBasis::project(View<float> coordinates, View<float> components) const {
  const auto gather = simd::routines().gather;
  const size_t rows = coordinates.rows();
  auto mixed = Matrix<float>::uninitialized(rows, mixed_.size());
  for (size_t i = 0; i < rows; ++i)
    gather(mixed.row(i).data(), &coordinates(i, 0), mixed_.data(), mixed_.size());
  multiply(mixed, mixing_, coordinates.block(0, width_, rows, spare()));
  for (size_t i = 0; i < rows; ++i) {
    gather(&components(i, 0), &coordinates(i, 0), sources_.data(), sources_.size());
    simd::multiply(components.row(i), scales_);
  }
}

}  // namespace mercer
