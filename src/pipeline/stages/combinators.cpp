#include "families.h"
#include "mercer/classifiers/kernel_weights.h"
#include "mercer/classifiers/scores.h"
#include "mercer/classifiers/voting.h"
#include "mercer/core/override.h"
#include "mercer/linalg/rows.h"
#include "mercer/pipeline/chain.h"

namespace mercer {
namespace {

void require_weight_each(const std::vector<double>& weights, size_t members) {
  require(weights.empty() || weights.size() == members, "there are ", members, " chains but ",
          weights.size(), " weights");
  require(weights.empty() || simd::sum(weights) > 0, "the weights cannot all be zero");
}

template <class Base>
struct WithMembers : Base {
  std::vector<Chain> chains;

  void prepare(std::vector<Chain>& members) override { chains = std::move(members); }
  void archive(Archive& archive) override {
    for (Chain& chain : chains) archive(chain);
  }
};

struct VectorCombinator : WithMembers<Step> {
  [[nodiscard]] bool learns() const override { return std::ranges::any_of(chains, &Chain::learns); }
};

struct ConcatStep : VectorCombinator {
  std::vector<double> weights;

  void declare(Options& options) override {
    options("weights", weights, non_negative, "multiply the chains' vectors; none means 1");
  }
  void prepare(std::vector<Chain>& members) override {
    require_weight_each(weights, members.size());
    VectorCombinator::prepare(members);
  }
  Data fit(const Data& data, Context& context) override {
    std::vector<VectorSet> parts;
    for (Chain& chain : chains) parts.push_back(chain.train(data, context).vectors(context));
    return joined(data, parts);
  }
  Data apply(const Data& data, Context& context) const override {
    std::vector<VectorSet> parts;
    for (const Chain& chain : chains) parts.push_back(chain.run(data, context).vectors(context));
    return joined(data, parts);
  }
  [[nodiscard]] Data joined(const Data& data, const std::vector<VectorSet>& parts) const {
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

struct MirrorStep : VectorCombinator {
  AugmentOptions views;

  void declare(Options& options) override { declare_views(options, views); }
  Data fit(const Data& data, Context& context) override {
    if (learns()) chains[0].train(data, context);
    return apply(data, context);
  }
  Data apply(const Data& data, Context& context) const override {
    const std::vector<Viewpoint> all = viewpoints(views);
    const Data seen(augment(data.images(), all), key_of(output_key(data), "views"));
    return output(data, chains[0].run(seen, context).averaged(all.size(), context));
  }
};

struct SumStep : WithMembers<KernelStep> {
  std::vector<double> given;
  bool learn_weights = false;
  std::vector<double> weights;
  std::vector<std::shared_ptr<KernelStep>> kernels;

  void declare(Options& options) override {
    options("weights", given, non_negative, "of the kernels; none means equal");
    options("learn", learn_weights,
            "learns the weights from each kernel's leave-one-out predictions");
  }
  void prepare(std::vector<Chain>& members) override {
    require_weight_each(given, members.size());
    require(given.empty() || !learn_weights, "sum takes weights or learns them, not both");
    WithMembers::prepare(members);
  }
  Data fit(const Data& data, Context& context) override {
    require_square_fits(data.size(), 4, "a sum of kernels (`concat | linear` needs less)");
    if (learn_weights) data.labels.require_learnable(data.size());
    weights = given.empty() ? std::vector(chains.size(), 1.0 / chains.size()) : given;
    Matrix<float> total(data.size(), data.size());
    const auto add = [&](size_t m, const Matrix<float>& values) {
      for_each_row(total.rows(), total.cols(), [&](size_t i) {
        simd::add_scaled(total.row(i), static_cast<float>(weights[m]), values.row(i));
      });
    };
    std::optional<KernelWeigher> weigher;
    if (learn_weights) weigher.emplace(data.labels, data.copies);
    std::vector<Stash> waiting;
    for (size_t m = 0; m < chains.size(); ++m) {
      const TrainingKernel member = *chains[m].train(data, context).held_as<TrainingKernel>();
      if (weigher) {
        weigher->add(member.gram);
        waiting.emplace_back(
            [&](Archive& archive) { archive(const_cast<Matrix<float>&>(member.gram.values())); });
      } else {
        add(m, member.gram.values());
      }
      kernels.emplace_back(member.step)->park(context);
    }
    if (weigher) weights = weigher->weights();
    for (size_t m = 0; m < waiting.size(); ++m) {
      Matrix<float> values;
      waiting[m].read([&](Archive& archive) { archive(values); });
      add(m, values);
      context.progress.report({"sum", "weight", m + 1, weights[m]});
    }
    return kernel_output(data, Gram(std::move(total)));
  }
  void expand(const Expansion& expansion, Context& context) override {
    for (size_t m = 0; m < kernels.size(); ++m) {
      Expansion share = expansion;
      simd::scale(share.coefficients.flat(), static_cast<float>(weights[m]));
      kernels[m]->expand(share, context);
    }
  }
  Data apply(const Data& data, Context& context) const override {
    Matrix<float> total = *chains[0].run(data, context).matrix(context);
    for (size_t m = 1; m < chains.size(); ++m) {
      const SharedMatrix part = chains[m].run(data, context).matrix(context);
      require(part->cols() == total.cols(),
              "the kernels of the sum give different numbers of outputs");
      simd::add_scaled(total.flat(), 1, part->flat());
    }
    return output(data, share(std::move(total)));
  }
};

/// Members' scores are on different scales, so each is first calibrated on held-out rows.
struct VoteStep : WithMembers<Learner> {
  VoteOptions settings;
  bool learn_weights = false;
  std::vector<double> sharpness;

  void declare(Options& options) override {
    options.choice("rule", settings.rule, {"majority", "mean"},
                   "counts the members' choices, or averages their probabilities");
    options.choice("ties", settings.ties, {"score", "random"},
                   "are decided by mean probability, or by a seeded draw");
    options("weights", settings.weights, non_negative, "of the members; none means equal");
    options("learn", learn_weights, "learns the weights on held-out rows");
  }
  void prepare(std::vector<Chain>& members) override {
    require_weight_each(settings.weights, members.size());
    require(settings.weights.empty() || !learn_weights,
            "vote takes weights or learns them, not both");
    WithMembers::prepare(members);
  }
  Data fit(const Data& data, Context& context) override {
    const Override calibrating(context.calibrating, true);
    settings.seed = context.seed;
    std::vector<Matrix<float>> held_out;
    Labels labels;
    for (Chain& chain : chains) {
      const Data scores = chain.train(data, context);
      labels = scores.labels;
      sharpness.push_back(fit_sharpness(*scores.matrix(context), labels.classes));
      held_out.push_back(probabilities(*scores.matrix(context), sharpness.back()));
    }
    if (learn_weights) settings.weights = fit_vote_weights(held_out, labels.classes);
    Data result = decided(data, held_out);
    result.labels = labels;
    result.copies = data.copies;
    return result;
  }
  Data apply(const Data& data, Context& context) const override {
    require(sharpness.size() == chains.size(), "the vote does not match its members");
    std::vector<Matrix<float>> members;
    for (size_t m = 0; m < chains.size(); ++m)
      members.push_back(probabilities(*chains[m].run(data, context).matrix(context), sharpness[m]));
    return decided(data, members);
  }
  [[nodiscard]] Data decided(const Data& data, const std::vector<Matrix<float>>& members) const {
    Matrix<float> scores = vote(members, settings);
    for (float& p : scores.flat()) p = std::log(p + 1e-9F);
    return output(data, share(std::move(scores)));
  }
  void archive(Archive& archive) override {
    archive(sharpness, settings.weights, settings.seed);
    WithMembers::archive(archive);
  }
};

}  // namespace

std::vector<Stage> combinator_stages() {
  using enum Kind;
  const std::vector any{images, descriptors, vectors};
  return {
      {"concat", any, vectors, "The chains' vectors, end to end.", make_step<ConcatStep>, SIZE_MAX},
      {"mirror",
       {images},
       vectors,
       "The mean of a chain's vectors for an image, its mirror image and any further views.",
       make_step<MirrorStep>,
       1},
      {"sum", any, kernel, "The weighted sum of the chains' kernels, built one at a time.",
       make_step<SumStep>, SIZE_MAX},
      {"vote", any, scores, "A vote among the chains' classifiers.", make_step<VoteStep>, SIZE_MAX},
  };
}

}  // namespace mercer
