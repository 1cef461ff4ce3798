// The built-in stages, family by family, and the option groups that several share.
#pragma once

#include "mercer/clustering/kmeans.h"
#include "mercer/data/geometry.h"
#include "mercer/encoding/pooling.h"
#include "mercer/pipeline/stage.h"
#include "mercer/projection/pca.h"

namespace mercer {

std::vector<Stage> image_stages();
std::vector<Stage> descriptor_stages();
std::vector<Stage> encoder_stages();
std::vector<Stage> vector_stages();
std::vector<Stage> kernel_stages();
std::vector<Stage> projection_stages();
std::vector<Stage> classifier_stages();
std::vector<Stage> network_stages();
std::vector<Stage> combinator_stages();

template <class Made>
Stage stage(const char* name, std::vector<Kind> takes, std::optional<Kind> gives,
            const char* summary, size_t most_members = 0) {
  return {name, std::move(takes), gives, summary, make_step<Made>, most_members};
}

constexpr Range pixel_count{1, 4096}, sample_count{1, 1e9};

void declare_views(Options& options, AugmentOptions& views);
void declare_pooling(Options& options, Pooling& pooling);
void declare_count(Options& options, ComponentCount& count);

/// The options of anything that clusters a sample of descriptors.
struct VocabularyOptions {
  size_t k, iterations = 20, samples = 100'000;

  void declare(Options& options);
  [[nodiscard]] size_t sample_size() const { return std::min(samples, 4000 * k); }
  [[nodiscard]] KMeansOptions kmeans(const Context& context) const {
    return {.k = k, .iterations = iterations, .seed = context.seed};
  }
};

/// Refuses descriptors whose mirror images are not known.
Reflection reflection_of(const DescriptorSet& set);

/// A projection of descriptors, which may keep what is known of their mirror images.
struct DescriptorProjection {
  Projection projection;
  bool mirror = false;
  Reflection reflection;  ///< of the result

  void declare(Options& options);
  void learn_pca(const DescriptorSets& sets, size_t samples, const PcaOptions& options,
                 uint64_t seed);
  DescriptorSet operator()(DescriptorSet set) const;
  void fields(Archive& archive) {
    archive(projection);
    if (mirror) archive(reflection);
  }
};

/// A learner that is never given the labels.
struct BlindLearner : Learner {
  BlindLearner() : Learner(Learns::from_rows) {}
};

}  // namespace mercer
