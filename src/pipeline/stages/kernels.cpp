#include "families.h"
#include "mercer/pipeline/kernel_step.h"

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
  double scale = 1;

  void declare(Options& options) override {
    options("sigma", sigma, {1e-15, 1e15},
            "the width; auto gives exp(-2) for a typical pair of training rows");
    options("scale", scale, {1e-6, 1e6}, "multiplies an automatic width");
  }
  [[nodiscard]] double width(double typical) const {
    return sigma.value_or(scale * std::sqrt(typical / (2 * Divisor)));
  }
  [[nodiscard]] Kernel kernel(double typical) const override { return Make(width(typical)); }
  [[nodiscard]] bool uses_typical() const override { return !sigma; }
  void learn(const Data& data, Context& context) override {
    VectorKernelStep::learn(data, context);
    if (!sigma) found("sigma", width(typical_));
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

/// A function of gamma x.y + offset.
struct DotProductStep : VectorKernelStep {
  std::optional<double> gamma;
  double offset, typical_value;  // of gamma x.y, if gamma is automatic

  DotProductStep(double default_offset, double value)
      : offset(default_offset), typical_value(value) {}
  void declare(Options& options) override {
    options("gamma", gamma, positive,
            text("multiplies x.y; auto is ", typical_value, " over its typical size"));
    options("offset", offset, any_number, "is added to that");
  }
  [[nodiscard]] double factor(double typical) const {
    return gamma.value_or(typical_value / typical);
  }
  [[nodiscard]] bool uses_typical() const override { return !gamma; }
  void learn(const Data& data, Context& context) override {
    VectorKernelStep::learn(data, context);
    if (!gamma) found("gamma", factor(typical_));
  }
};

struct PolynomialStep : DotProductStep {
  size_t degree = 3;

  PolynomialStep() : DotProductStep(1, 1) {}
  void declare(Options& options) override {
    options("degree", degree, {1, 32}, "the power");
    DotProductStep::declare(options);
  }
  [[nodiscard]] Kernel kernel(double typical) const override {
    return polynomial_kernel(degree, factor(typical), offset);
  }
};

struct SigmoidStep : DotProductStep {
  SigmoidStep() : DotProductStep(-1, 0.5) {}
  [[nodiscard]] Kernel kernel(double typical) const override {
    return sigmoid_kernel(factor(typical), offset);
  }
};

struct PrecomputedStep : KernelStep {
  [[nodiscard]] FittedKernel fitted() const override {
    return {.function = {"precomputed"}, .precomputed = true};
  }
  void learn(const Data& data, Context& context) override {
    const size_t rows = data.whole().size(), width = data.stored(context).width();
    require(rows == width, "a precomputed training kernel of ", rows, " rows must be ", rows, " x ",
            rows, ", not ", rows, " x ", width);
  }
};

template <class Made>
Stage kernel_stage(const char* name, const char* summary) {
  return stage<Made>(name, {Kind::vectors}, Kind::kernel, summary);
}

}  // namespace

std::vector<Stage> kernel_stages() {
  return {
      kernel_stage<PlainKernelStep<linear_kernel>>(
          "linear", "x.y. The model keeps a weight vector per output, not the rows."),
      kernel_stage<PlainKernelStep<cosine_kernel>>("cosine",
                                                   "x.y over the product of the lengths."),
      kernel_stage<PolynomialStep>("polynomial", "(gamma x.y + offset)^degree."),
      kernel_stage<SigmoidStep>("sigmoid",
                                "tanh(gamma x.y + offset), which need not be positive definite."),
      kernel_stage<RadialStep<gaussian_kernel, 2>>("gaussian",
                                                   "exp(-sum (x - y)^2 / (2 sigma^2))."),
      kernel_stage<RadialStep<angular_kernel, 2>>(
          "angular", "The Gaussian kernel of (sin x, cos x), for angles in radians."),
      kernel_stage<RadialStep<laplacian_kernel, 1>>("laplacian", "exp(-sum abs(x - y) / sigma^2)."),
      kernel_stage<RadialStep<sublinear_kernel, 1>>("sublinear",
                                                    "exp(-sum sqrt(abs(x - y)) / sigma^2)."),
      kernel_stage<IntersectionStep>("intersection",
                                     "sum min(x^beta, y^beta), for non-negative input."),
      kernel_stage<PlainKernelStep<hellinger_kernel>>("hellinger",
                                                      "sum sqrt(x y), for non-negative input."),
      kernel_stage<PlainKernelStep<chi_squared_kernel>>(
          "chi2", "Additive chi-squared, sum 2 x y / (x + y), for non-negative input."),
      kernel_stage<RadialStep<exponential_chi_squared_kernel, 1>>(
          "expchi2", "exp(-sum (x - y)^2 / (x + y) / sigma^2), for non-negative input."),
      kernel_stage<PrecomputedStep>(
          "precomputed", "Each row already holds its kernel values with all training rows."),
  };
}

}  // namespace mercer
