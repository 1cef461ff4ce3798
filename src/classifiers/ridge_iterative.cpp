#include "mercer/kernels/gram_products.h"
#include "mercer/linalg/cholesky.h"
#include "mercer/linalg/rows.h"
#include "mercer/projection/kernel_features.h"
#include "ridge_solvers.h"

namespace mercer {
namespace {

/// (Z Z^T + lambda I)^-1 up to a factor, by the Woodbury identity, for Nystroem features Z.
class Preconditioner {
 public:
  Preconditioner(const Gram& gram, double lambda) {
    const Indices rows = all_indices(gram.size());
    z_ = fit_nystrom(gram, landmark_count(gram), 0).evaluate(gram, rows, rows);
    // In floats the subtraction below cannot resolve a smaller lambda.
    factor_ = scatter(z_, std::vector<float>(z_.cols()));
    factor_with_ridge(factor_, std::max(lambda, 1e-5 * factor_(0, 0)));
  }

  Matrix<float> operator()(Matrix<float> v) const {
    Matrix<float> inner = to_matrix(transposed(product(v, z_)));
    solve_cholesky<float>(factor_, inner);
    multiply(transposed(inner), transposed(z_), v, subtract_from);
    return v;
  }

 private:
  Matrix<float> z_, factor_;
};

}  // namespace

// More landmarks save steps, but a step is cheap beside them.
size_t landmark_count(const Gram& gram) {
  const size_t wanted = std::clamp<size_t>(gram.size() / 40, 100, 1000);
  return std::clamp<size_t>(memory_budget() / 32 / gram.size(), 16, wanted);
}

// Each right-hand side is a row here, with its own step lengths.
Matrix<float> solve_iteratively(const Gram& gram, const Matrix<float>& b, double lambda,
                                double tolerance, const Progress& progress) {
  constexpr size_t most_iterations = 500;
  const Preconditioner precondition(gram, lambda);
  const GramProducts times_gram(gram, lambda / 4);
  Matrix<float> residual = to_matrix(transposed(b));
  Matrix<float> solution(residual.rows(), residual.cols()), direction = solution;
  const std::vector<float> initial = squared_row_norms(residual);
  std::vector<float> last_overlap(residual.rows(), 1);
  // The residual falls by a steady factor, so its logarithm tells the share that is done.
  Meter meter(progress, "conjugate gradients", 100);
  size_t percent = 0;
  for (size_t iteration = 1; iteration <= most_iterations; ++iteration) {
    const Matrix<float> eased = precondition(residual);
    for (size_t j = 0; j < residual.rows(); ++j) {
      const float overlap = simd::dot(residual.row(j), eased.row(j));
      simd::scale(direction.row(j), last_overlap[j] > 0 ? overlap / last_overlap[j] : 0);
      simd::add_scaled(direction.row(j), 1, eased.row(j));
      last_overlap[j] = overlap;
    }
    Matrix<float> image = times_gram(direction);
    simd::add_scaled(image.flat(), static_cast<float>(lambda), direction.flat());
    double worst = 0;
    for (size_t j = 0; j < residual.rows(); ++j) {
      const float curvature = simd::dot(direction.row(j), image.row(j));
      require(curvature >= 0, "ridge needs a positive definite kernel");
      const float step = curvature > 0 ? last_overlap[j] / curvature : 0;
      simd::add_scaled(solution.row(j), step, direction.row(j));
      simd::add_scaled(residual.row(j), -step, image.row(j));
      worst = std::max<double>(worst, simd::norm(residual.row(j)) / std::sqrt(initial[j]));
    }
    progress.report({"conjugate gradients", "relative residual", iteration, worst});
    const auto done = static_cast<size_t>(
        std::clamp<double>(100 * std::log(worst) / std::log(tolerance), percent, 100));
    meter.advance(done - std::exchange(percent, done));
    if (worst < tolerance) return to_matrix(transposed(solution));
  }
  progress.warn(
      text("ridge stopped at the cap of ", most_iterations, " iterations; raise the penalty"));
  return to_matrix(transposed(solution));
}

}  // namespace mercer
