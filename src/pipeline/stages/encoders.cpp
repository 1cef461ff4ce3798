#include "families.h"
#include "mercer/encoding/fisher.h"
#include "mercer/encoding/match_kernel.h"
#include "mercer/encoding/words.h"
#include "mercer/pipeline/drawn_steps.h"

namespace mercer {
namespace {

/// Pools a set's codes in cells, and normalises them.
struct EncoderStep : BlindLearner {
  Pooling pooling;
  Normalization normalization{.per_cell = false};
  bool has_codes = false;  ///< for each descriptor, so that a cell could keep their largest

  [[nodiscard]] virtual Matrix<float> encode(const DescriptorSet& set) const = 0;

  void declare(Options& options) override {
    declare_pooling(options, pooling);
    if (has_codes)
      options.choice("pool", pooling.largest, {"mean", "max"}, "what a cell keeps of each value");
    options("power", normalization.power, {0.01, 1}, "each value v becomes sign(v) abs(v)^power");
    options("cellnorm", normalization.per_cell, "then each cell gets unit length");
    options("l2", normalization.whole, "then the whole vector does");
  }
  void prepare(const std::vector<Chain>& /*members*/) override {
    static_cast<void>(pooling.levels());
  }
  Data apply(const Data& data, Context& context) const override {
    return each(data, data.descriptors(), context,
                [this](const DescriptorSet& set) { return normalization(encode(set)); });
  }
};

struct PoolStep : EncoderStep {
  PoolStep() {
    traits_.learns = Learns::nothing;
    has_codes = true;
    normalization = {1, false, false};
  }
  [[nodiscard]] Matrix<float> encode(const DescriptorSet& set) const override {
    return mean_descriptors(set, pooling);
  }
};

struct VocabularyStep : EncoderStep {
  VocabularyOptions words{.k = 256};

  void declare(Options& options) override {
    words.declare(options);
    EncoderStep::declare(options);
  }
  [[nodiscard]] Matrix<float> sample(const Data& data, const Context& context) const {
    return sample_descriptors(data.holding().descriptors(), words.sample_size(), context.seed);
  }
  [[nodiscard]] Codebook cluster(const Data& data, const Context& context) const {
    return fit_kmeans(sample(data, context), words.kmeans(context), context.progress);
  }
};

template <Matrix<float> (*Encode)(const Codebook&, const DescriptorSet&, const Pooling&),
          size_t DefaultSize>
struct WordStep : VocabularyStep, WithVocabulary {
  Codebook codebook;

  WordStep() {
    words.k = DefaultSize;
    has_codes = Encode == triangle_codes;
  }
  void learn(const Data& data, Context& context) override { codebook = cluster(data, context); }
  [[nodiscard]] Matrix<float> encode(const DescriptorSet& set) const override {
    return Encode(codebook, set, pooling);
  }
  void archive(Archive& archive) override { archive(codebook); }
  [[nodiscard]] const Matrix<float>& vocabulary() const override { return codebook.words(); }
};

struct RidgeCodeStep : VocabularyStep {
  double penalty = 0.1;
  Projection coder;

  RidgeCodeStep() { has_codes = true; }
  void declare(Options& options) override {
    VocabularyStep::declare(options);
    options("penalty", penalty, positive,
            "the paper's mu, as a share of the words' mean squared length");
  }
  void learn(const Data& data, Context& context) override {
    coder = ridge_coder(cluster(data, context), penalty);
  }
  [[nodiscard]] Matrix<float> encode(const DescriptorSet& set) const override {
    if (!pooling.largest) return coder(mean_descriptors(set, pooling));  // Coding is linear.
    DescriptorSet codes = set;
    codes.values = coder(set.values);
    return mean_descriptors(codes, pooling);
  }
  void archive(Archive& archive) override { archive(coder); }
};

struct FisherStep : VocabularyStep, WithVocabulary {
  FisherOptions settings;
  size_t start = MixtureOptions{}.kmeans_iterations;
  bool mirror = false;
  FisherEncoder encoder;
  Reflection reflect;

  FisherStep() { words = {.k = 64, .iterations = 10}; }
  void declare(Options& options) override {
    VocabularyStep::declare(options);
    options("start", start, {0, 1e6}, "the iterations of k-means that give the first mixture");
    options("weights", settings.weights, "includes the terms of the mixture's weights");
    options("variances", settings.variances, "includes the terms of its variances");
    options("temperature", settings.temperature, {0.01, 1000}, "divides the log-posteriors");
    options("threshold", settings.threshold, fraction, "smaller posteriors count as zero");
    options("mirror", mirror,
            "adds the mirror image's vector, at no cost: each of the k words has a mirrored twin");
  }
  void learn(const Data& data, Context& context) override {
    const MixtureOptions options{.k = words.k,
                                 .iterations = words.iterations,
                                 .kmeans_iterations = start,
                                 .seed = context.seed};
    if (mirror) reflect = reflection_of(data.descriptors()[0]);
    const Matrix<float> x = sample(data, context);
    encoder = {mirror ? fit_mirrored_mixture(x, reflect, options, context.progress)
                      : fit_mixture(x, options, context.progress),
               settings};
  }
  [[nodiscard]] Matrix<float> encode(const DescriptorSet& set) const override {
    Matrix<float> vector = encoder(set, pooling);
    if (mirror) vector = with_mirror_image(vector, reflect, settings, pooling);
    return vector;
  }
  void archive(Archive& archive) override {
    GaussianMixture mixture = encoder.mixture();
    archive(mixture);
    if (mirror) archive(reflect);
    require(!mirror || (reflect.size() == mixture.dimension() && mixture.size() % 2 == 0),
            "the mixture does not match its reflection");
    if (archive.reading()) encoder = {mixture, settings};
  }
  [[nodiscard]] const Matrix<float>& vocabulary() const override {
    return encoder.mixture().means();
  }
};

struct EmkStep : VocabularyStep, WithVocabulary {
  MatchKernelOptions settings;
  MatchKernelEncoder encoder;

  EmkStep() {
    has_codes = true;
    words.k = 1000;
    normalization.power = 0.3;
  }
  void declare(Options& options) override {
    VocabularyStep::declare(options);
    options("gamma", settings.gamma, {1e-4, 1e4},
            "the kernel's rate, over the mean squared distance between words");
    options("distinct", settings.distinct,
            "in a cell, only the closest descriptor to each word counts");
  }
  void learn(const Data& data, Context& context) override {
    require_square_fits(words.k, 12, "the dictionary's kernel");
    encoder = {cluster(data, context), settings};
  }
  [[nodiscard]] Matrix<float> encode(const DescriptorSet& set) const override {
    return encoder(set, pooling);
  }
  void archive(Archive& archive) override { archive(encoder); }
  [[nodiscard]] const Matrix<float>& vocabulary() const override {
    return encoder.dictionary().words();
  }
};

}  // namespace

std::vector<Stage> encoder_stages() {
  using enum Kind;
  return {
      stage<PoolStep>("pool", {descriptors}, vectors,
                      "The mean, or largest, descriptor of each cell."),
      stage<WordStep<bag_of_words, 256>>("bow", {descriptors}, vectors,
                                         "Bag of words: a histogram of nearest k-means centres."),
      stage<WordStep<vlad, 64>>("vlad", {descriptors}, vectors,
                                "The summed offsets from each k-means centre."),
      stage<WordStep<triangle_codes, 256>>(
          "triangle", {descriptors}, vectors,
          "The k-means features of Coates and Ng: how much nearer than average each centre is."),
      stage<RidgeCodeStep>("ridgecode", {descriptors}, vectors,
                           "The ridge-regression codes of the SKDES paper's equations 6 and 7."),
      stage<FisherStep>("fisher", {descriptors}, vectors,
                        "Fisher vectors of a diagonal Gaussian mixture, learned by EM."),
      stage<EmkStep>("emk", {descriptors}, vectors,
                     "Efficient match kernel features on a k-means dictionary."),
  };
}

}  // namespace mercer
