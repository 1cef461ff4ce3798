#include "mercer/classifiers/softmax.h"

#include "mercer/classifiers/lbfgs.h"
#include "mercer/linalg/cholesky.h"
#include "mercer/linalg/product.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

/// Turns each column of scores, one row for each class, into the derivatives of its loss. Returns
/// the sum of those losses.
double to_errors(Matrix<float>& scores, std::span<const size_t> truths) {
  std::vector<float> peaks(scores.cols(), -HUGE_VALF), totals(scores.cols());
  for (size_t k = 0; k < scores.rows(); ++k) simd::raise_to(peaks, scores.row(k));
  add_to_rows(scores, -1, peaks);
  double loss = 0;
  for (size_t i = 0; i < truths.size(); ++i) loss -= scores(truths[i], i);
  simd::exp(scores.flat());
  for (size_t k = 0; k < scores.rows(); ++k) simd::add_scaled(totals, 1, scores.row(k));
  simd::routines().log(totals.data(), totals.size());
  loss += simd::sum(totals);
  simd::exp(totals, -1);
  for (size_t k = 0; k < scores.rows(); ++k) simd::multiply(scores.row(k), totals);
  for (size_t i = 0; i < truths.size(); ++i) scores(truths[i], i) -= 1;
  return loss;
}

/// The mean loss of some rows. The parameters are a row of weights per class, then the biases.
struct CrossEntropy {
  ConstView<float> x;
  std::span<const size_t> truths;
  size_t classes;

  [[nodiscard]] CrossEntropy of_rows(size_t begin, size_t end) const {
    return {x.row_range(begin, end), truths.subspan(begin, end - begin), classes};
  }
  [[nodiscard]] size_t weight_count() const { return classes * x.cols(); }

  /// The sum of the losses. Adds that of their gradients, unless `gradient` is empty.
  double add(const PackedMatrix& weights, std::span<const float> biases,
             std::span<float> gradient) const {
    Matrix<float> errors = to_matrix(transposed(product(x, weights)));
    for (size_t k = 0; k < classes; ++k) simd::scale(errors.row(k), 1, biases[k]);
    const double loss = to_errors(errors, truths);
    if (gradient.empty()) return loss;
    multiply(errors, x, {gradient.data(), classes, x.cols()}, add_to);
    for (size_t k = 0; k < classes; ++k) gradient[weight_count() + k] += simd::sum(errors.row(k));
    return loss;
  }

  /// A batch of rows is read for its gradient while it is still in the cache. The threads' shares
  /// are fixed, so that the sums do not depend on their number.
  double loss(const std::vector<float>& parameters, std::span<float> gradient = {}) const {
    const PackedMatrix weights(transposed(View(parameters.data(), classes, x.cols())));
    const size_t batch =
        round_up(std::min(std::max(rows_per_task(x.cols()), 2 * classes), 480UZ), 6);
    const size_t shares = std::clamp<size_t>(memory_budget() / 64 / parameters.size(), 1, 16);
    const size_t share = round_up(divide_up(x.rows(), shares), 4 * batch);
    std::vector<double> losses(divide_up(x.rows(), share));
    auto gradients = Matrix<float>::uninitialized(losses.size(), gradient.size());
    parallel_ranges(x.rows(), share, [&](size_t first, size_t last) {
      const std::span<float> own = gradients.row(first / share);
      std::ranges::fill(own, 0);
      for (size_t begin = first; begin < last; begin += batch) {
        losses[first / share] += of_rows(begin, std::min(last, begin + batch))
                                     .add(weights, std::span(parameters).last(classes), own);
      }
    });
    std::ranges::fill(gradient, 0);
    for (size_t s = 0; s < losses.size(); ++s)
      simd::add_scaled(gradient, 1.0F / x.rows(), gradients.row(s));
    return simd::sum(losses) / x.rows();
  }

  [[nodiscard]] Objective objective(double penalty) const {
    return [*this, lambda = static_cast<float>(penalty / x.rows())](
               const std::vector<float>& parameters, std::vector<float>& gradient) {
      const double value = loss(parameters, gradient);
      const std::span<const float> w(parameters.data(), weight_count());
      simd::add_scaled(std::span(gradient).first(w.size()), lambda, w);
      return value + lambda * simd::dot(w, w) / 2;
    };
  }
};

/// Coordinates V = U W in which the loss curves about as much in every direction: U^T U is a
/// sample's covariance plus the penalty's share of the curvature.
class EvenCoordinates {
 public:
  EvenCoordinates(const CrossEntropy& model, double penalty) : classes_(model.classes) {
    constexpr double typical_curvature = 0.1;  // p (1 - p)
    const ConstView<float> x = model.x;
    const Matrix<float> sample = pick_rows(x, Random(0).sample(x.rows(), 4 * x.cols()));
    u_ = scatter(sample, std::vector<float>(x.cols()));
    simd::scale(u_.flat(), 4.0F / sample.rows());
    // The second term keeps it positive definite in floats.
    factor_with_ridge(u_, 4 * penalty / x.rows() / typical_curvature + 1e-5 * x.cols());
  }

  [[nodiscard]] std::vector<float> parameters(std::vector<float> even) const {
    solve(solve_upper<float>, even);
    return even;
  }
  [[nodiscard]] Objective of(const Objective& objective) const {
    return [this, objective](const std::vector<float>& even, std::vector<float>& gradient) {
      const double value = objective(parameters(even), gradient);
      solve(solve_transposed_upper<float>, gradient);
      return value;
    };
  }

 private:
  void solve(void (*solver)(ConstView<float>, View<float>), std::vector<float>& values) const {
    const View weights(values.data(), classes_, u_.rows());
    Matrix<float> columns = to_matrix(transposed(weights));
    solver(u_, columns);
    copy<float>(transposed(columns), weights);
  }

  size_t classes_;
  Matrix<float> u_;
};

/// The rows from `trained_on` on are held out.
size_t best_stopping_point(const CrossEntropy& model, size_t trained_on,
                           std::vector<float> parameters, double penalty,
                           const SoftmaxOptions& options) {
  if (trained_on == model.x.rows()) return options.iterations;
  size_t iteration = 0, best = 1;
  double lowest = HUGE_VAL;
  minimize(
      model.of_rows(0, trained_on).objective(penalty), parameters,
      [&](double) {
        const double loss = model.of_rows(trained_on, model.x.rows()).loss(parameters);
        ++iteration;
        if (loss < lowest) std::tie(lowest, best) = std::pair(loss, iteration);
        return iteration < std::min(options.iterations, best + options.patience);
      },
      options.tolerance);
  return best;
}

}  // namespace

Expansion train_softmax(ConstView<float> x, const Labels& labels, const SoftmaxOptions& options,
                        const Progress& progress) {
  labels.require_learnable(x.rows());
  const std::vector<float> mean = column_means(x);
  const double variance = simd::sum(column_variances(x, mean));
  require(variance < std::numeric_limits<float>::max(),
          "the values are too large for softmax; the data needs scaling");
  // The rows are centred, and scaled until a typical weight matters about as much as a bias. That
  // takes a third of the steps, in any units.
  const double scaled_variance = x.cols() / 4.0, penalty = options.penalty * scaled_variance;
  const auto unit =
      static_cast<float>(variance > 1e-60 ? std::sqrt(scaled_variance / variance) : 0);
  const Split split = stratified_holdout(labels, options.holdout, options.seed, options.copies);
  Indices order = split.training;
  order.append_range(split.held_out);
  // In whole vectors, which a product reads in place.
  auto rows =
      Matrix<float>::uninitialized(x.rows(), round_up(x.cols(), simd::blocks<float>().lanes));
  for_each_row(x.rows(), x.cols(), [&](size_t i) {
    const auto scaled = [unit](float value, float centre) { return unit * (value - centre); };
    std::fill(std::ranges::transform(x.row(order[i]), mean, rows.row(i).begin(), scaled).out,
              rows.row(i).end(), 0);
  });

  const size_t classes = labels.class_count();
  const Indices truths = pick(labels.classes, order);
  const CrossEntropy model{rows, truths, classes};
  std::vector<float> parameters(model.weight_count() + classes);
  const size_t iterations =
      best_stopping_point(model, split.training.size(), parameters, penalty, options);
  // Stopping early relies on learning the strong directions first, so it keeps the coordinates.
  std::optional<EvenCoordinates> even;
  if (split.held_out.empty() && x.cols() >= 128 && x.cols() <= 2048 && x.rows() >= 3 * x.cols())
    even.emplace(model, penalty);
  size_t iteration = 0;
  const auto proceed = [&](double value) {
    progress.report({"softmax", "loss", ++iteration, value});
    return iteration < iterations;
  };
  const Objective objective = model.objective(penalty);
  minimize(even ? even->of(objective) : objective, parameters, proceed, options.tolerance);
  if (even) parameters = even->parameters(parameters);

  Expansion scores{.coefficients = to_matrix(
                       transposed(View(parameters.data(), classes, x.cols(), rows.cols()))),
                   .bias = {parameters.end() - classes, parameters.end()},
                   .primal = true};
  simd::scale(scores.coefficients.flat(), unit);
  multiply(View(mean.data(), 1, mean.size()), scores.coefficients, {scores.bias.data(), 1, classes},
           subtract_from);
  return scores;
}

Expansion train_kernel_logistic(const Gram& gram, const Labels& labels,
                                const SoftmaxOptions& options, const Progress& progress) {
  gram.require_informative();
  if (const Vectors* x = gram.features(); x != nullptr && x->width() <= x->size())
    return train_softmax(*x->matrix(), labels, options, progress);
  require_room_for_kernel_logistic(gram.size(), gram.stored());
  Matrix<float> u = gram.values();
  factor_with_ridge(u, 1e-3 * simd::largest_magnitude(u.flat()) + 1e-30);
  for (size_t i = 0; i < u.rows(); ++i) std::fill_n(&u(i, 0), i, 0.0F);
  Expansion scores = train_softmax(to_matrix(transposed(u)), labels, options, progress);
  solve_upper<float>(u, scores.coefficients);
  return Expansion::from_dense(scores.coefficients, scores.bias);
}

}  // namespace mercer
