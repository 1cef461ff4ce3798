#include "families.h"
#include "mercer/data/whitening.h"

namespace mercer {
namespace {

struct Made {
  Image image;
  bool costly;  ///< beside the stages that follow, of which several may ask for it
};

/// Keeps the costly images, in up to an eighth of the memory budget.
ImageSet made_once(const LazySet<Made>& images) {
  return images
      .kept(
          memory_budget() / 8,
          [](const Made& made) { return made.costly ? made.image.flat().size_bytes() : SIZE_MAX; })
      .map([](Made made) { return std::move(made.image); });
}

template <Image (*Convert)(Image)>
struct ConvertStep : Step {
  Data apply(const Data& data, Context& context) const override {
    return each(data, data.images(), context, Convert);
  }
};

struct SaturateStep : Step {
  double factor = 0.5;

  void declare(Options& options) override {
    options("factor", factor, {0, 100}, "0 leaves grey, and 1 changes nothing");
  }
  Data apply(const Data& data, Context& context) const override {
    return each(data, data.images(), context, [this](Image image) {
      saturate(image, static_cast<float>(factor));
      return image;
    });
  }
};

struct ResizeStep : Step {
  size_t longest = 300, shortest = 1, height = 0, width = 0;

  void declare(Options& options) override {
    options("longest", longest, {1, longest_image_side},
            "shrinks until the longer side is at most this");
    options("shortest", shortest, {1, longest_image_side},
            "then enlarges until the shorter side is at least this");
    options("height", height, {0, longest_image_side}, "with width, an exact size instead");
    options("width", width, {0, longest_image_side}, "with height, an exact size instead");
  }
  void prepare(const std::vector<Chain>& /*members*/) override {
    require((height == 0) == (width == 0), "resize needs both height and width, or neither");
  }
  Data apply(const Data& data, Context& context) const override {
    return output(data, made_once(timed(data.images(), context, [this](Image image) {
                    const size_t area = image.shape().area();
                    image = height > 0 ? resize(image, height, width)
                                       : resize_within(std::move(image), longest, shortest);
                    const bool from_large =
                        area > std::max<size_t>(4 * image.shape().area(), 250'000);
                    return Made{std::move(image), from_large};
                  })));
  }
};

struct WhitenStep : Learner {
  enum Choice : uint8_t { whitens, passes, judges_each };
  uint8_t choice = judges_each;  // for format version 1, which kept no choice

  WhitenStep() : Learner(Learns::a_choice) {}
  void learn(const Data& data, Context& /*context*/) override {
    // A single image can mislead, so a few decide for all.
    const ImageSet images = data.images();
    const Indices sample = Random(0).sample(images.size(), 15);
    const size_t whitened =
        std::ranges::count_if(sample, [&](size_t i) { return is_whitened(images[i]); });
    choice = 2 * whitened > sample.size() ? passes : whitens;
  }
  void archive(Archive& archive) override {
    if (archive.version() >= 2) archive(choice);
  }
  Data apply(const Data& data, Context& context) const override {
    if (choice == passes) return data;
    return output(data, made_once(timed(data.images(), context, [this](const Image& image) {
                    return Made{choice == judges_each && is_whitened(image) ? image : whiten(image),
                                true};
                  })));
  }
};

struct RestoreStep : Step {
  double power = 1;

  void declare(Options& options) override {
    options("power", power, {0, 2}, "1 restores the picture; 0.5 goes half way");
  }
  Data apply(const Data& data, Context& context) const override {
    return each(data, data.images(), context,
                [this](const Image& image) { return restore(image, power); });
  }
};

struct AugmentStep : Step {
  AugmentOptions views;
  bool at_prediction = true;

  void declare(Options& options) override {
    options("mirror", views.mirror, "adds the mirror image of every view");
    declare_views(options, views);
    options("predict", at_prediction, "a prediction averages the scores of the same views");
  }
  void prepare(const std::vector<Chain>& /*members*/) override {
    traits_.training_only = !at_prediction;
  }
  Data apply(const Data& data, Context& /*context*/) const override {
    return output(data, augment(data.images(), viewpoints(views)));
  }
};

struct PixelsStep : Step {
  Data apply(const Data& data, Context& context) const override {
    return each(data, data.images(), context, flat_pixels);
  }
};

}  // namespace

std::vector<Stage> image_stages() {
  using enum Kind;
  return {
      stage<ConvertStep<to_grey>>("grey", {images}, images, "Luminance."),
      stage<ConvertStep<to_opponent>>(
          "opponent", {images}, images,
          "Opponent colour: intensity, red against green, yellow against blue. Grey stays grey."),
      stage<SaturateStep>("saturate", {images}, images,
                          "Multiplies each pixel's distance from grey, which keeps its hue."),
      stage<ResizeStep>("resize", {images}, images,
                        "Bicubic resizing, in proportion or to an exact size."),
      stage<WhitenStep>("whiten", {images}, images,
                        "The challenge's whitening. If the training images are whitened already, "
                        "all images pass."),
      stage<RestoreStep>("restore", {images}, images, "The approximate inverse of whiten."),
      stage<AugmentStep>(
          "augment", {images}, images,
          "Adds changed copies of the training images as rows, each in its original's fold."),
      stage<PixelsStep>("pixels", {images}, vectors,
                        "The pixels as one vector, plane after plane."),
  };
}

}  // namespace mercer
