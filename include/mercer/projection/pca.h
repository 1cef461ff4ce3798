// Principal component analysis (Pearson, 1901; Hotelling, 1933).
//
//   const Projection pca = fit_pca(x, {.components = 64});
//   const Matrix<float> y = pca(x);
//
// The directions are the leading eigenvectors of the covariance of the rows.
#pragma once

#include "mercer/data/reflection.h"
#include "mercer/linalg/eigen.h"
#include "mercer/linalg/product.h"

namespace mercer {

/// The map y = (x - origin) directions^T. Threads may share it.
class Projection {
 public:
  Projection() = default;
  Projection(std::vector<float> origin, Matrix<float> directions);

  [[nodiscard]] const std::vector<float>& origin() const { return origin_; }
  [[nodiscard]] const Matrix<float>& directions() const { return directions_; }
  Matrix<float> operator()(ConstView<float> x) const;

  void fields(auto& archive) {
    archive(origin_, directions_);
    if (archive.reading()) *this = {origin_, directions_};
  }

 private:
  std::vector<float> origin_;
  Matrix<float> directions_;
  PackedMatrix packed_;
};

/// How many components to keep. With both limits, the stricter holds.
struct ComponentCount {
  size_t components = 0;  ///< at most this many; 0 sets no limit
  double variance = 1;    ///< no more than explain this share of the variance
};

/// The leading eigenpairs of a scatter or centred Gram matrix, less the null and negative ones.
/// Refuses a matrix that has no others.
Eigenpairs<float> principal_pairs(ConstView<float> scatter, ComponentCount count);

struct PcaOptions {
  ComponentCount count;
  double whiten = 0;    ///< component i is divided by (variance_i + floor)^(whiten / 2)
  double floor = 1e-5;  ///< as a share of the mean variance of the components
};

Projection fit_pca(ConstView<float> x, const PcaOptions& options = {});

/// Of the rows and their reflections. Each component is then even or odd, so the result includes
/// how the projections are reflected.
std::pair<Projection, Reflection> fit_mirrored_pca(ConstView<float> x, const Reflection& reflect,
                                                   const PcaOptions& options = {});

}  // namespace mercer
