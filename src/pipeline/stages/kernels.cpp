#include "families.h"
#include "mercer/linalg/product.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

template <Kernel (*Make)()>
struct PlainKernelStep : VectorKernelStep {
  [[nodiscard]] Kernel kernel(double /*typical*/) const override { return Make(); }
};

/// exp(-sum / (Divisor sigma^2)). An automatic width makes it exp(-2) for a typical pair.
template <Kernel (*Make)(double), int Divisor>
struct RadialStep : VectorKernelStep {
  std::optional<double> sigma;

  void declare(Options& options) override {
    options("sigma", sigma, {1e-15, 1e15},
            "the width; auto gives exp(-2) for a typical pair of training rows");
  }
  [[nodiscard]] Kernel kernel(double typical) const override {
    return Make(sigma.value_or(std::sqrt(typical / (2 * Divisor))));
  }
};

struct IntersectionStep : VectorKernelStep {
  double beta = 1;

  void declare(Options& options) override {
    options("beta", beta, {0.01, 100}, "the power of each value");
  }
  [[nodiscard]] Kernel kernel(double /*typical*/) const override {
    return intersection_kernel(beta);
  }
};

struct PolynomialStep : VectorKernelStep {
  size_t degree = 3;
  std::optional<double> gamma;
  double offset = 1;

  void declare(Options& options) override {
    options("degree", degree, {1, 32}, "the power");
    options("gamma", gamma, positive, "multiplies x.y; auto is 1 over its typical size");
    options("offset", offset, any_number, "is added to that");
  }
  [[nodiscard]] Kernel kernel(double typical) const override {
    return polynomial_kernel(degree, gamma.value_or(1 / typical), offset);
  }
};

struct SigmoidStep : VectorKernelStep {
  std::optional<double> gamma;
  double offset = -1;

  void declare(Options& options) override {
    options("gamma", gamma, positive, "multiplies x.y; auto is 0.5 over its typical size");
    options("offset", offset, any_number, "is added to that");
  }
  [[nodiscard]] Kernel kernel(double typical) const override {
    return sigmoid_kernel(gamma.value_or(0.5 / typical), offset);
  }
};

struct PrecomputedStep : KernelStep {
  Expansion expansion;
  Indices columns;  // of the training rows

  Data fit(const Data& data, Context& context) override {
    const SharedMatrix all = data.whole().matrix(context);
    require(all->rows() == all->cols(), "a precomputed training kernel of ", all->rows(),
            " rows must be ", all->rows(), " x ", all->rows(), ", not ", all->rows(), " x ",
            all->cols());
    columns = data.selection() != nullptr ? *data.selection() : all_indices(data.size());
    Matrix<float> values = pick_block(*all, columns, columns), skew = to_matrix(transposed(values));
    simd::add_scaled(skew.flat(), -1, values.flat());
    require(simd::largest_magnitude(skew.flat()) <= 1e-3F * simd::largest_magnitude(values.flat()),
            "a precomputed training kernel must be symmetric");
    mirror_upper<float>(values);
    return kernel_output(data, Gram(std::move(values)));
  }
  void expand(const Expansion& solved, Context& /*context*/) override {
    expansion = {pick(columns, solved.support), solved.coefficients,
                 std::vector<float>(solved.coefficients.cols())};
  }
  Data apply(const Data& data, Context& context) const override {
    return output(data, share(expansion.evaluate(*data.matrix(context))));
  }
  void archive(Archive& archive) override { archive(expansion); }
};

}  // namespace

std::vector<Stage> kernel_stages() {
  using enum Kind;
  return {
      {"linear",
       {vectors},
       kernel,
       "x.y. The model keeps a weight vector per output, not the rows.",
       make_step<PlainKernelStep<linear_kernel>>},
      {"cosine",
       {vectors},
       kernel,
       "x.y over the product of the lengths.",
       make_step<PlainKernelStep<cosine_kernel>>},
      {"polynomial", {vectors}, kernel, "(gamma x.y + offset)^degree.", make_step<PolynomialStep>},
      {"sigmoid",
       {vectors},
       kernel,
       "tanh(gamma x.y + offset), which need not be positive definite.",
       make_step<SigmoidStep>},
      {"gaussian",
       {vectors},
       kernel,
       "exp(-sum (x - y)^2 / (2 sigma^2)).",
       make_step<RadialStep<gaussian_kernel, 2>>},
      {"angular",
       {vectors},
       kernel,
       "The Gaussian kernel of (sin x, cos x), for angles in radians.",
       make_step<RadialStep<angular_kernel, 2>>},
      {"laplacian",
       {vectors},
       kernel,
       "exp(-sum abs(x - y) / sigma^2).",
       make_step<RadialStep<laplacian_kernel, 1>>},
      {"sublinear",
       {vectors},
       kernel,
       "exp(-sum sqrt(abs(x - y)) / sigma^2).",
       make_step<RadialStep<sublinear_kernel, 1>>},
      {"intersection",
       {vectors},
       kernel,
       "sum min(x^beta, y^beta), for non-negative input.",
       make_step<IntersectionStep>},
      {"hellinger",
       {vectors},
       kernel,
       "sum sqrt(x y), for non-negative input.",
       make_step<PlainKernelStep<hellinger_kernel>>},
      {"chi2",
       {vectors},
       kernel,
       "Additive chi-squared, sum 2 x y / (x + y), for non-negative input.",
       make_step<PlainKernelStep<chi_squared_kernel>>},
      {"expchi2",
       {vectors},
       kernel,
       "exp(-sum (x - y)^2 / (x + y) / sigma^2), for non-negative input.",
       make_step<RadialStep<exponential_chi_squared_kernel, 1>>},
      {"precomputed",
       {vectors},
       kernel,
       "Each row already holds its kernel values with all training rows.",
       make_step<PrecomputedStep>},
  };
}

}  // namespace mercer
