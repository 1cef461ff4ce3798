#include "linear_problem.h"
#include "mercer/core/cancel.h"
#include "mercer/linalg/cholesky.h"
#include "mercer/linalg/product.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

/// Newton's method for the equations in linear_svm.h. They say that a convex function of v is flat.
class Newton {
 public:
  Newton(LinearProblem& problem, double rho)
      : z_(problem.z),
        y_(problem.y),
        dual_(problem.dual),
        v_(problem.v),
        f_(values(v_)),
        combination_(v_.size()) {
    anchor(rho);
    std::ranges::fill(dual_.beta, 0);
    follow_f();
  }

  /// Returns the most that a whole step would have changed f.
  double step() {
    std::vector<double> direction = v_;
    direction.back() = 0;  // The bias is not penalised.
    simd::scale(direction, -1);
    simd::add_scaled(direction, 1, combination_);
    solve_cholesky<double>(factored_hessian(), {direction.data(), direction.size(), 1});
    const std::vector<double> change = values(direction);
    const double length = best_length(direction, change);
    simd::add_scaled(v_, length, direction);
    simd::add_scaled(f_, length, change);
    follow_f();
    const auto [low, high] = std::ranges::minmax(change);
    return std::max(-low, high);
  }

  /// The most by which the anchors hold a coefficient back from the KKT conditions.
  [[nodiscard]] double strain() const {
    double most = 0;
    for (size_t i = 0; i < anchors_.size(); ++i)
      most = std::max(most, rho_ * std::abs(dual_.beta[i] - anchors_[i]));
    return most;
  }

  void tighten() {
    anchor(rho_ / 5);
    follow_f();
  }

 private:
  void anchor(double rho) {
    rho_ = rho;
    anchors_ = dual_.beta;
    stiffness_ = dual_.ridge;
    for (double& value : stiffness_) value = 1 / (value + rho);
  }

  [[nodiscard]] double coefficient(size_t i, double f) const {
    return std::min(std::max((y_[i] - f + rho_ * anchors_[i]) * stiffness_[i], dual_.lower[i]),
                    dual_.upper[i]);
  }

  void follow_f() {
    for (size_t i = 0; i < f_.size(); ++i) {
      const double beta = coefficient(i, f_[i]);
      const double change = beta - std::exchange(dual_.beta[i], beta);
      if (change != 0) simd::wide_add_scaled(combination_, change, z_[i]);
    }
  }

  /// v . z for each row.
  [[nodiscard]] std::vector<double> values(const std::vector<double>& v) const {
    std::vector<double> all(z_.size());
    parallel_ranges(z_.size(), rows_per_task(z_.width()), [&](size_t begin, size_t end) {
      LiftedRows z = z_;
      for (size_t i = begin; i < end; ++i) all[i] = simd::wide_dot(z[i], v);
    });
    return all;
  }

  /// I + the sum of z z^T / (r + rho) over the rows whose coefficients are between their limits.
  Matrix<double> factored_hessian() {
    constexpr size_t batch = 256;
    const size_t width = z_.width();
    auto hessian = Matrix<double>::identity(width);
    hessian(width - 1, width - 1) = 1e-6;
    auto rows = Matrix<double>::uninitialized(batch, width);
    for (size_t i = 0; i < z_.size();) {
      size_t count = 0;
      for (; i < z_.size() && count < batch; ++i) {
        if (!dual_.between_limits(i)) continue;
        std::ranges::copy(z_[i], rows.row(count).begin());
        simd::scale(rows.row(count++), std::sqrt(stiffness_[i]));
      }
      multiply(transposed(rows.row_range(0, count)), rows.row_range(0, count), hessian,
               {.accumulate = true, .upper_only = true});
    }
    for (size_t j = 0; j < width; ++j) hessian(j, j) *= 1 + 1e-12;  // more than rounding takes
    require(cholesky<double>(hessian), "the linear kernel overflows; the data needs scaling");
    return hessian;
  }

  /// Where the slope along the direction is zero. It rises, piecewise linearly.
  [[nodiscard]] double best_length(const std::vector<double>& direction,
                                   const std::vector<double>& change) const {
    const std::span<const double> turn(direction.data(), direction.size() - 1);
    const double at_start = simd::dot(turn, v_), per_length = simd::dot(turn, turn);
    const double first_slope = at_start - simd::dot(change, dual_.beta);
    double low = 0, high = HUGE_VAL, length = 1;
    for (int attempt = 0; attempt < 50; ++attempt) {
      double slope = at_start + length * per_length, curvature = per_length;
      for (size_t i = 0; i < change.size(); ++i) {
        const double beta = coefficient(i, f_[i] + length * change[i]);
        const double room = std::min(beta - dual_.lower[i], dual_.upper[i] - beta);
        slope -= beta * change[i];
        curvature += static_cast<double>(room > 0) * stiffness_[i] * change[i] * change[i];
      }
      if (std::abs(slope) <= 0.01 * std::abs(first_slope)) break;
      (slope < 0 ? low : high) = length;
      length -= slope / curvature;
      if (!(length > low && length < high)) length = high == HUGE_VAL ? 2 * low : (low + high) / 2;
    }
    return length;
  }

  LiftedRows& z_;
  const std::vector<double>& y_;
  Variables& dual_;
  std::vector<double>& v_;
  std::vector<double> f_;
  std::vector<double> combination_;  ///< sum beta z
  double rho_ = 0;
  std::vector<double> anchors_, stiffness_;  ///< a, and 1 / (r + rho)
};

}  // namespace

bool finish_by_newton(LinearProblem& problem, const SmoOptions& options, const Progress& progress) {
  const size_t most_steps = std::max<size_t>(1000, options.iterations / 10'000);
  // At first, a coefficient crosses its range while f crosses about the margin.
  Newton newton(problem, options.squared_hinge ? 0 : 1 / std::ranges::max(problem.dual.upper));
  const size_t last = std::min(options.iterations, problem.iterations + most_steps);
  while (problem.iterations < last) {
    throw_if_cancelled();
    const double moved = newton.step(), gap = 2 * newton.strain();
    progress.report({"linear SVM", "KKT gap", ++problem.iterations, std::max(moved, gap)});
    if (gap < options.tolerance && moved < 0.1 * options.tolerance) return true;
    if (gap >= options.tolerance && moved < 0.05 * gap) newton.tighten();
  }
  return false;
}

}  // namespace mercer
