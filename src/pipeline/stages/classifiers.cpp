#include "families.h"
#include "mercer/classifiers/ridge.h"
#include "mercer/classifiers/softmax.h"
#include "mercer/classifiers/svm.h"
#include "mercer/core/override.h"
#include "mercer/linalg/rows.h"
#include "mercer/pipeline/kernel_solver.h"

namespace mercer {
namespace {

struct SvmStep : KernelSolver {
  SvmOptions settings;
  Svm svm;               // less its machines
  uint64_t problem = 0;  // all but C that shapes the solutions
  const SvmStep* start = nullptr;

  void declare(Options& options) override {
    options("c", settings.c, positive, "the cost of a margin violation");
    options.choice("multiclass", settings.multiclass, {"ovo", "ova"},
                   "one versus one, or one versus all");
    options.choice("loss", settings.smo.squared_hinge, {"hinge", "squared"},
                   "of a margin violation");
    options("weights", settings.class_weights, positive,
            "multiply c for each class, in sorted order");
    options("balanced", settings.balanced, "divides c by each class's relative size");
    options("tolerance", settings.smo.tolerance, {1e-9, 1}, "on the KKT conditions");
    options("iterations", settings.smo.iterations, {1, 1e15},
            "the cap on the solver's steps; reaching it gives a warning");
    options("shrinking", settings.smo.shrinking, "sets settled coefficients aside");
  }
  void prepare(const std::vector<Chain>& /*members*/) override {
    traits_.weighs_classes = settings.balanced || !settings.class_weights.empty();
  }
  Data fit(const Data& data, Context& context, const Step* earlier) override {
    const Override starting(start, dynamic_cast<const SvmStep*>(earlier));
    return KernelSolver::fit(data, context, earlier);
  }
  Expansion solve(const Gram& gram, const Data& rows, Context& context) override {
    problem = key_of(rows.key(), hash_of(bytes_of(std::span(rows.labels.classes))),
                     static_cast<int>(settings.multiclass), settings.smo.squared_hinge,
                     settings.balanced, hash_of(bytes_of(std::span(settings.class_weights))));
    settings.more_to_come = rows.reuse == Reuse::everything && gram.fits();
    svm = train_svm(gram, rows.labels, settings, context.progress,
                    start != nullptr && start->problem == problem ? &start->svm : nullptr);
    found("support rows", svm.machines.support.size());
    return std::exchange(svm.primal, {}).value_or(std::exchange(svm.machines, {}));
  }
  [[nodiscard]] Matrix<float> finished(Matrix<float> values) const override {
    return svm.rule.scores(values);
  }
  void archive(Archive& archive) override {
    KernelSolver::archive(archive);
    archive(svm.rule);
  }
};

struct RidgeStep : KernelSolver {
  std::optional<double> penalty;
  bool balanced = false, prototypes = false;

  void declare(Options& options) override {
    options("penalty", penalty, {1e-9, 1e9},
            "as a share of the kernel's variance; auto minimises the leave-one-out error");
    options("balanced", balanced, "divides each class's indicator by its relative size");
    options("prototypes", prototypes, "compares the scores with each class's mean left-out scores");
  }
  void prepare(const std::vector<Chain>& /*members*/) override {
    traits_.weighs_classes = balanced || prototypes;
  }
  Expansion solve(const Gram& gram, const Data& rows, Context& context) override {
    Ridge ridge = train_ridge(gram, rows.labels, {penalty, rows.copies, balanced, prototypes},
                              context.progress);
    if (!penalty) found("penalty", ridge.penalty);
    return std::move(ridge.scores);
  }
};

void declare_softmax(Options& options, SoftmaxOptions& settings) {
  options("penalty", settings.penalty, {0, 1e9},
          "on the squared weights, as a share of the rows' variance");
  options("iterations", settings.iterations, {1, 1e6}, "the most steps of L-BFGS");
  options("holdout", settings.holdout, {0, 0.5},
          "the share of rows that decide when to stop early; 0 never does");
  options("patience", settings.patience, {1, 1e6}, "steps to wait for a lower loss on those rows");
  options("tolerance", settings.tolerance, fraction,
          "ends once a step lowers the mean loss by no more");
}

SoftmaxOptions completed(SoftmaxOptions settings, const Data& rows, const Context& context) {
  settings.copies = rows.copies;
  settings.seed = context.seed;
  return settings;
}

struct LogisticStep : KernelSolver {
  SoftmaxOptions settings;

  void declare(Options& options) override { declare_softmax(options, settings); }
  void require_room(size_t rows, bool linear_kernel) const override {
    if (!linear_kernel) require_room_for_kernel_logistic(rows);
  }
  Expansion solve(const Gram& gram, const Data& rows, Context& context) override {
    return train_kernel_logistic(gram, rows.labels, completed(settings, rows, context),
                                 context.progress);
  }
};

/// The same model on a linear kernel of its own, solved on the features.
struct SoftmaxStep : Learner {
  SoftmaxOptions settings;
  FittedKernel linear{linear_kernel()};
  Expansion scores;

  void declare(Options& options) override { declare_softmax(options, settings); }
  void learn(const Data& data, Context& context) override {
    const Vectors x = data.matrix(context);
    linear.origin = x.picked(Random(0).sample(x.size(), 256)).dominant_offset();
    scores = train_softmax(*linear.shifted().embedded(x).matrix(), data.labels,
                           completed(settings, data, context), context.progress);
  }
  Data apply(const Data& data, Context& context) const override {
    KernelMachine machine(linear.shifted());
    machine.expansion = scores;
    Matrix<float> values = machine(data.stored(context));
    require(all_finite(values), "softmax overflows on these rows; the data needs scaling");
    return output(data, share(std::move(values)));
  }
  void archive(Archive& archive) override {
    if (archive.version() >= 2) return archive(linear.origin, scores);
    std::vector<float> bias;
    std::pair<uint64_t, double> unused;
    archive(bias, unused.first, unused.second, linear.origin);
    scores = read_version_1_machine(linear, archive).expansion;
    scores.bias = bias;
  }
};

}  // namespace

std::vector<Stage> classifier_stages() {
  using enum Kind;
  return {
      stage<SvmStep>(
          "svm", {kernel}, scores,
          "Support vector machines, trained by SMO or, if linear and large, on the features."),
      stage<RidgeStep>("ridge", {kernel}, scores,
                       "Kernel ridge regression, on class indicators or on numbers."),
      stage<LogisticStep>("logistic", {kernel}, scores, "Kernel logistic regression."),
      stage<SoftmaxStep>("softmax", {vectors}, scores,
                         "The cross-entropy classifier, trained by L-BFGS with early stopping."),
  };
}

}  // namespace mercer
