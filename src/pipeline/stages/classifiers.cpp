#include "families.h"
#include "mercer/classifiers/ridge.h"
#include "mercer/classifiers/softmax.h"
#include "mercer/linalg/rows.h"
#include "mercer/pipeline/chain.h"

namespace mercer {
namespace {

/// A fifth of the images are held out. The same labels and seed give the same images, whatever
/// their copies, so the members of a vote agree on them.
Split calibration_split(const Data& data, uint64_t seed) {
  constexpr double most_images = 6000;
  const Indices pool =
      stratified_holdout(data.labels, std::max(0.0, 1 - most_images * data.copies / data.size()),
                         seed, data.copies)
          .training;
  const Split split = stratified_holdout(data.labels.picked(pool), 0.2, seed, data.copies);
  // Class by class, which spares an SVM sorting a copy of the Gram matrix.
  const Indices training = pick(pool, split.training);
  return {pick(training, data.labels.picked(training).by_class()), pick(pool, split.held_out)};
}

/// Training gives the scores of the held-out rows when calibrating, and otherwise none.
struct ClassifierStep : KernelSolver {
  struct Problem {
    Gram gram;
    Labels labels;
    size_t copies;
    uint64_t key;
    const Progress& progress;
  };
  virtual Expansion solve(const Problem& problem, Context& context) = 0;
  [[nodiscard]] virtual Matrix<float> scores(Matrix<float> values) const { return values; }
  [[nodiscard]] virtual bool needs_features() const { return false; }

  Data fit(const Data& data, Context& context) override {
    const Gram& gram = gram_of(data);
    data.labels.require_learnable(data.size());
    Split split;
    if (context.calibrating) split = calibration_split(data, context.seed);
    Matrix<float> held_out;
    if (!split.held_out.empty()) {
      const size_t width = gram.feature_count();
      const bool solved_on_features = needs_features() || (width > 0 && width <= gram.size()) ||
                                      is_large_linear(gram.size(), width);
      const bool stored = gram.fits() && !solved_on_features;
      const Gram part = stored ? Gram(pick_block(gram.values(), split.training, split.training))
                               : gram.subset(split.training);
      const Expansion trial = solve(
          {part, data.labels.picked(split.training), data.copies, key_of(data.key(), "trial"), {}},
          context);
      held_out =
          scores(stored ? trial.evaluate(pick_block(gram.values(), split.held_out, split.training))
                        : trial.evaluate(gram, split.held_out, split.training));
    }
    adopt(data, solve({gram, data.labels, data.copies, data.key(), context.progress}, context),
          context);
    Data result = output(data, share(std::move(held_out)));
    result.labels = data.labels.picked(split.held_out);
    result.copies = data.copies;
    return result;
  }
  Data apply(const Data& data, Context& context) const override {
    return output(data, share(scores(values(data, context))));
  }
  void archive(Archive& archive) override { archive(bias_); }
};

struct SvmStep : ClassifierStep {
  SvmOptions settings;
  DecisionRule rule;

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
            "the cap on SMO's steps; reaching it gives a warning");
    options("shrinking", settings.smo.shrinking, "sets settled coefficients aside");
  }
  Expansion solve(const Problem& problem, Context& context) override {
    const uint64_t key =
        key_of(problem.key, static_cast<int>(settings.multiclass), settings.smo.squared_hinge,
               settings.balanced, hash_of(bytes_of(std::span(settings.class_weights))));
    const auto warm = context.warm_starts.find(key);
    Svm svm = train_svm(problem.gram, problem.labels, settings, problem.progress,
                        warm == context.warm_starts.end() ? nullptr : &warm->second);
    rule = svm.rule;
    Expansion machines = std::exchange(svm.machines, {});
    if (context.tuning) context.warm_starts[key] = std::move(svm);
    return machines;
  }
  [[nodiscard]] Matrix<float> scores(Matrix<float> values) const override {
    return rule.scores(values);
  }
  void archive(Archive& archive) override { archive(bias_, rule); }
};

struct RidgeStep : ClassifierStep {
  std::optional<double> penalty;

  void declare(Options& options) override {
    options("penalty", penalty, {1e-9, 1e9},
            "as a share of the kernel's variance; auto minimises the leave-one-out error");
  }
  Expansion solve(const Problem& problem, Context& /*context*/) override {
    return train_ridge(problem.gram, problem.labels, {penalty, problem.copies}, problem.progress)
        .scores;
  }
};

struct LogisticStep : ClassifierStep {
  SoftmaxOptions settings;

  void declare(Options& options) override {
    options("penalty", settings.penalty, {0, 1e9},
            "on the squared weights, as a share of the rows' variance");
    options("iterations", settings.iterations, {1, 1e6}, "the most steps of L-BFGS");
    options("holdout", settings.holdout, {0, 0.5},
            "the share of rows that decide when to stop early; 0 never does");
    options("patience", settings.patience, {1, 1e6},
            "steps to wait for a lower loss on those rows");
  }
  [[nodiscard]] SoftmaxOptions settings_for(const Problem& problem, const Context& context) const {
    SoftmaxOptions all = settings;
    all.copies = problem.copies;
    all.seed = context.seed;
    return all;
  }
  Expansion solve(const Problem& problem, Context& context) override {
    return train_kernel_logistic(problem.gram, problem.labels, settings_for(problem, context),
                                 problem.progress);
  }
};

/// The same model on a linear kernel of its own, solved on the features.
struct SoftmaxStep : LogisticStep {
  Chain linear{parse_recipe("linear")};

  Expansion solve(const Problem& problem, Context& context) override {
    return train_softmax(*problem.gram.features(), problem.labels, settings_for(problem, context),
                         problem.progress);
  }
  [[nodiscard]] bool needs_features() const override { return true; }
  Data fit(const Data& data, Context& context) override {
    Data floats = output(data, data.matrix(context));
    floats.labels = data.labels;
    floats.copies = data.copies;
    return LogisticStep::fit(linear.train(floats, context), context);
  }
  Data apply(const Data& data, Context& context) const override {
    return LogisticStep::apply(linear.run(data, context), context);
  }
  void archive(Archive& archive) override { archive(bias_, linear); }
};

}  // namespace

std::vector<Stage> classifier_stages() {
  using enum Kind;
  return {
      {"svm", {kernel}, scores, "Support vector machines, trained by SMO.", make_step<SvmStep>},
      {"ridge",
       {kernel},
       scores,
       "Kernel ridge regression on class indicators.",
       make_step<RidgeStep>},
      {"logistic", {kernel}, scores, "Kernel logistic regression.", make_step<LogisticStep>},
      {"softmax",
       {vectors},
       scores,
       "The cross-entropy classifier, trained by L-BFGS with early stopping.",
       make_step<SoftmaxStep>},
  };
}

}  // namespace mercer
