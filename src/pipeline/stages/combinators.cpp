#include "families.h"
#include "mercer/classifiers/joining.h"
#include "mercer/classifiers/kernel_weights.h"
#include "mercer/classifiers/voting.h"
#include "mercer/linalg/rows.h"
#include "mercer/pipeline/chain.h"
#include "mercer/pipeline/kernel_samples.h"

namespace mercer {
namespace {

void require_weight_each(const std::vector<double>& weights, size_t members, bool learned = false) {
  require(weights.empty() || !learned, "give weights or learn them, not both");
  require(weights.empty() || weights.size() == members, "there are ", members, " chains but ",
          weights.size(), " weights");
  require(weights.empty() || simd::sum(weights) > 0, "the weights cannot all be zero");
}

std::vector<Matrix<float>> member_scores(const Data& data, Context& context) {
  std::vector<Matrix<float>> scores(data.members().size());
  for (size_t m = 0; m < scores.size(); ++m) scores[m] = *data.members()[m].matrix(context);
  return scores;
}

struct ConcatStep : Step {
  std::vector<double> weights;

  void declare(Options& options) override {
    options("weights", weights, non_negative, "multiply the chains' vectors; none means 1");
  }
  void prepare(const std::vector<Chain>& members) override {
    require_weight_each(weights, members.size());
  }
  Data apply(const Data& data, Context& context) const override {
    const LazySet<Data> members = data.members();
    std::vector<VectorSet> parts;
    for (size_t m = 0; m < members.size(); ++m) parts.push_back(members[m].vectors(context));
    return output(data, VectorSet(data.size(), [parts, factors = weights](size_t i) {
                    std::vector<float> values;
                    for (size_t m = 0; m < parts.size(); ++m) {
                      Matrix<float> piece = parts[m][i];
                      if (!factors.empty())
                        simd::scale(piece.flat(), static_cast<float>(factors[m]));
                      values.insert(values.end(), piece.flat().begin(), piece.flat().end());
                    }
                    return Matrix<float>(View(values.data(), 1, values.size()));
                  }));
  }
};

/// Its chain learns from the images as they are, and is applied to their views.
struct MirrorStep : Learner {
  AugmentOptions views;
  std::optional<Chain> chain;
  FittedChain fitted;

  void declare(Options& options) override {
    options("flip", views.mirror, "false leaves the mirror images to `fisher(mirror=true)`");
    declare_views(options, views);
  }
  void prepare(const std::vector<Chain>& members) override {
    chain = members[0];
    traits_ = {.learns = members[0].learns(), .runs_members = true};
    if (Archive nothing(""); traits_.learns == Learns::nothing) archive(nothing);
  }
  void learn(const Data& data, Context& context) override {
    Fit fit = chain.value().fit(data.anonymous(), context);
    fitted = std::move(fit.chain);
    findings = std::move(fit.findings);
  }
  Data apply(const Data& data, Context& context) const override {
    const std::vector<Viewpoint> all = viewpoints(views);
    Data seen(augment(data.images(), all), key_of(output_key(data), "views"));
    if (data.reuse == Reuse::everything) seen.reuse = data.reuse;
    return output(data, fitted.apply(seen, context).averaged(all.size(), context));
  }
  void archive(Archive& archive) override {
    if (!archive.reading()) return fitted.save(archive);
    fitted = FittedChain::load(chain.value(), archive);
  }
};

struct SumStep : Learner {
  std::vector<double> given, weights;
  bool learn_weights = false;

  void declare(Options& options) override {
    options("weights", given, non_negative, "of the kernels; none means equal");
    options("learn", learn_weights,
            "learns the weights from each kernel's leave-one-out predictions");
  }
  void prepare(const std::vector<Chain>& members) override {
    require_weight_each(given, members.size(), learn_weights);
    weights = given.empty() ? std::vector(members.size(), 1.0 / members.size()) : given;
    if (!learn_weights) traits_.learns = Learns::nothing;
  }
  void learn(const Data& data, Context& /*context*/) override {
    data.labels.require_learnable(data.size());
    KernelWeigher weigher(data.labels, data.copies);
    for (size_t m = 0; m < weights.size(); ++m) weigher.add(data.members()[m].kernel().gram());
    weights = weigher.weights();
    for (size_t m = 0; m < weights.size(); ++m) found(text("weight ", m + 1), weights[m]);
  }
  Data apply(const Data& data, Context& context) const override {
    require(weights.size() == data.members().size(), "the sum does not match its members");
    return output(data, weighted_sum(data, weights, learn_weights, context));
  }
  // Machines have the weights in their coefficients, so format version 1 could do without them.
  void archive(Archive& archive) override {
    if (archive.version() >= 2) archive(weights);
  }
};

/// It learns from its members' scores of held-out rows.
struct VoteStep : Learner {
  EnsembleOptions settings;
  Ensemble ensemble;

  void declare(Options& options) override {
    options.choice("rule", settings.vote.rule, {"majority", "mean"},
                   "counts the members' choices, or averages their probabilities");
    options.choice("ties", settings.vote.ties, {"score", "random"},
                   "are decided by mean probability, or by a seeded draw");
    options("weights", settings.vote.weights, non_negative, "of the members; none means equal");
    options("learn", settings.learn_weights, "learns the weights on held-out rows");
  }
  void prepare(const std::vector<Chain>& members) override {
    require_weight_each(settings.vote.weights, members.size(), settings.learn_weights);
    for (const Chain& member : members) settings.weighted.push_back(member.weighs_classes());
    traits_.weighs_classes = std::ranges::contains(settings.weighted, true);
    ensemble.options = settings.vote;
  }
  void learn(const Data& data, Context& context) override {
    settings.vote.seed = context.seed;
    ensemble = fit_ensemble(member_scores(data, context), data.labels.classes, settings);
    for (size_t m = 0; settings.learn_weights && m < settings.weighted.size(); ++m)
      found(text("weight ", m + 1), ensemble.options.weights[m]);
  }
  Data trial(const Data& data, Context& context) override {
    settings.vote.seed = context.seed;
    return output(data, share(cross_fitted_scores(member_scores(data, context), data.labels.classes,
                                                  settings, data.copies)));
  }
  Data apply(const Data& data, Context& context) const override {
    return output(data, share(ensemble(member_scores(data, context))));
  }
  void archive(Archive& archive) override { archive(ensemble); }
};

/// It learns from its members' scores of training rows, so none of them trains twice.
struct JoinStep : BlindLearner {
  std::vector<double> weights, factors;

  void declare(Options& options) override {
    options("weights", weights, non_negative, "of the members; none means equal");
  }
  void prepare(const std::vector<Chain>& members) override {
    require_weight_each(weights, members.size());
    traits_.worth_caching = false;
    traits_.weighs_classes = std::ranges::any_of(members, &Chain::weighs_classes);
  }
  void learn(const Data& data, Context& context) override {
    factors = joining_factors(member_scores(data, context), weights);
  }
  Data apply(const Data& data, Context& context) const override {
    return output(data, share(joined_scores(member_scores(data, context), factors)));
  }
  void archive(Archive& archive) override { archive(factors); }
};

}  // namespace

std::vector<Stage> combinator_stages() {
  using enum Kind;
  const std::vector any{images, descriptors, vectors};
  return {
      stage<ConcatStep>("concat", any, vectors, "The chains' vectors, end to end.", SIZE_MAX),
      stage<MirrorStep>(
          "mirror", {images}, vectors,
          "The mean of a chain's vectors for an image, its mirror image and any further views.", 1),
      stage<SumStep>("sum", any, kernel,
                     "The weighted sum of the chains' kernels, built one at a time.", SIZE_MAX),
      stage<VoteStep>("vote", any, scores, "A vote among the chains' classifiers.", SIZE_MAX),
      stage<JoinStep>(
          "join", any, scores,
          "The weighted mean of the chains' scores, each centred and scaled to unit deviation.",
          SIZE_MAX),
  };
}

}  // namespace mercer
