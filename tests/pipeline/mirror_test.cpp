#include "mercer/data/geometry.h"
#include "mercer/descriptors/dense_sift.h"
#include "mercer/descriptors/hog.h"
#include "mercer/descriptors/patches.h"
#include "mercer/encoding/fisher.h"
#include "recipes.h"

namespace mercer {
namespace {

Image in_a_mirror(Image image) { return seen_from(std::move(image), {.mirrored = true}); }

TEST(Reflection, GivesTheMirrorImagesDescriptor) {
  const Image image = random_image({12, 12, 3}, 1);
  const std::vector<std::function<DescriptorSet(const Image&)>> whole_image{
      [](const Image& x) { return dense_sift(x, {.colour = Colour::opponent}); },
      [](const Image& x) { return hog(x, {.cell = 6, .channels = HogChannels::strongest}); },
      [](const Image& x) { return cut_patches(cut_patches(pixel_grid(x), 4, 4), 3, 1); }};
  for (const auto& describe : whole_image) {
    const DescriptorSet set = describe(image);
    ASSERT_EQ(set.size(), 1U);
    EXPECT_TRUE(close(set.reflection()(set.values), describe(in_a_mirror(image)).values, 1e-4));
  }
}

TEST(MirroredFisher, IsTheSumOfTheVectorsOfTheImageAndItsMirrorImage) {
  const Image image = random_image({20, 20, 1}, 1);
  const auto describe = [](const Image& x) { return dense_sift(x, {.cells = 2}); };
  const Reflection reflect = describe(image).reflection();
  const GaussianMixture mixture =
      fit_mirrored_mixture(describe(random_image({40, 40, 1}, 2)).values, reflect, {.k = 3});
  const FisherOptions options{.temperature = 5, .threshold = 0};
  const Pooling pooling{.pyramid = 3, .overlap = 0.4};
  const FisherEncoder encode(mixture, options);
  Matrix<float> both = encode(describe(in_a_mirror(image)), pooling);
  const Matrix<float> own = encode(describe(image), pooling);
  simd::add_scaled(both.flat(), 1, own.flat());
  const size_t terms = 2 * reflect.size();
  Indices first_half = all_indices(3 * terms);
  first_half.append_range(index_range(6 * terms, 6 * terms + 3));
  EXPECT_TRUE(close(with_mirror_image(own, reflect, options, pooling),
                    pick_block(both, all_indices(14), first_half), 2e-3));
}

TEST(MirroredFisher, ItsRecipesCannotTellAnImageFromItsMirrorImageEvenOnceSaved) {
  const Dataset data = synthetic_dataset(10, 3, 1);
  const Dataset mirrored(std::get<ImageSet>(data.samples).map(in_a_mirror));
  for (const std::string descriptors :
       {"dsift | pca(components=12, mirror=true)",
        "patches(size=4, step=2, components=9, mirror=true)",
        "ckn(k=4, mirror=true) | patches(size=2, components=9, mirror=true)"}) {
    const std::string recipe =
        descriptors + " | fisher(k=4, grid=2, overlap=0.4, power=1, mirror=true) | linear | ridge";
    const Model model = trained(recipe, data, false);
    EXPECT_TRUE(close(predicted(Model::parse(model.bytes(), "m"), mirrored).scores,
                      predicted(model, data).scores, 2e-3));
  }
  EXPECT_REFUSAL(fitted_rows("dsift | pca(components=8) | fisher(k=2, mirror=true)", data),
                 "mirror=true on each stage");
  EXPECT_EQ(fitted_rows("mirror(hog, flip=false)", data), fitted_rows("hog", data));
}

TEST(MirroredKernelLayers, GiveTheSumOfTheImagesAndItsMirrorImagesGrids) {
  const Dataset data = synthetic_dataset(4, 3, 1);
  const std::string layers = "ckn(k=4, mirror=true) | ckn(k=6, pool=5, mirror=true)";
  Matrix<float> expected = fitted_rows("mirror(" + layers + ")", data);
  simd::scale(expected.flat(), 2);
  EXPECT_TRUE(close(fitted_rows(layers + " | flatten(mirror=true)", data), expected, 1e-3));
  EXPECT_REFUSAL(fitted_rows("ckn(k=4) | flatten(mirror=true)", data), "mirror=true on each stage");
  EXPECT_REFUSAL(fitted_rows("pixels | flatten(mirror=true)", data), "takes descriptors");
  EXPECT_REFUSAL(fitted_rows("dsift(scales=2) | flatten(mirror=true)", data), "single grid");
}

}  // namespace
}  // namespace mercer
