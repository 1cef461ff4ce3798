#include "mercer/pipeline/model.h"

#include "mercer/classifiers/confusion.h"
#include "support.h"

namespace mercer {
namespace {

/// A small classifier around the stage.
std::string recipe_with(const Stage& stage) {
  const std::map<std::string, std::string> arguments{
      {"concat", "hog, hog | bow(k=4)"},
      {"mirror", "hog | vlad(k=2), zoom=0.1"},
      {"sum", "hog | linear, hog | chi2, learn=true"},
      {"vote", "hog | softmax, augment | hog | linear | ridge, learn=true"},
      {"resize", "longest=20"},
      {"ckn", "k=4, step=3, samples=200"},
      {"patches", "size=3, step=8"},
      {"kdes", "components=9"},
      {"dsift", "step=10"},
      {"skdes", "iterations=3, pyramid=2"},
      {"fourier", "components=30"},
      {"augment", "shift=1"}};
  const Kind takes = stage.takes[0], gives = stage.gives.value_or(takes);
  std::string recipe = takes == Kind::images   ? ""
                       : takes == Kind::kernel ? "hog | gaussian | "
                                               : "hog | ";
  const bool has_words =
      takes == Kind::descriptors && gives == Kind::vectors && stage.name != "pool";
  recipe += text(stage.name, '(',
                 has_words                        ? "k=5"
                 : arguments.contains(stage.name) ? arguments.at(stage.name)
                                                  : "",
                 ')');
  if (gives == Kind::images) recipe += " | hog";
  if (stage.name == "sift") recipe += " | pool";
  if (gives < Kind::kernel) recipe += " | linear";
  return gives == Kind::scores ? recipe : recipe + " | svm";
}

Model trained(std::string_view recipe, const Dataset& data, bool calibrate = true) {
  Context context;
  return Model::train(recipe, data, context, calibrate);
}

Prediction predicted(const Model& model, const Dataset& data) {
  Context context;
  return model.predict(data, context);
}

TEST(Model, EveryStageSurvivesSavingAndLoading) {
  const Dataset images = synthetic_dataset(6, 3, 1), unseen = synthetic_dataset(2, 3, 2);
  const Blobs blobs(12, 3, 2, 2);
  const Dataset gram(gram_matrix(gaussian_kernel(2), blobs.x), blobs.labels);
  for (const Stage& stage : stages()) {
    SCOPED_TRACE(stage.name);
    const bool precomputed = stage.name == "precomputed";
    const Model model =
        precomputed ? trained("precomputed | svm", gram) : trained(recipe_with(stage), images);
    const Model loaded = Model::parse(model.bytes(), "model");
    const Prediction before = predicted(model, precomputed ? gram : unseen),
                     after = predicted(loaded, precomputed ? gram : unseen);
    EXPECT_TRUE(close(after.scores, before.scores, 0));
    EXPECT_NE(before.scores(0, 0), before.scores(1, 0));
    EXPECT_TRUE(close(loaded.probabilities(after), model.probabilities(before), 0));
    EXPECT_EQ(largest_in_rows(loaded.probabilities(after)), after.labels.classes);
  }
}

TEST(Model, EqualsTheSameAlgorithmsCalledByHand) {
  const Blobs training(60, 4, 3, 1), unseen(20, 4, 3, 1, 2);
  const Svm svm = train_svm(Gram(laplacian_kernel(2), training.x), training.labels, {.c = 3});
  EXPECT_TRUE(close(
      predicted(trained("laplacian(sigma=2) | svm(c=3)", Dataset(training.x, training.labels)),
                Dataset(unseen.x))
          .scores,
      svm.rule.scores(
          svm.machines.evaluate(gram_matrix(laplacian_kernel(2), unseen.x, training.x))),
      1e-4));
}

TEST(Model, ASumOfLinearKernelsEqualsConcatenation) {
  const Dataset images = synthetic_dataset(6, 3, 1), unseen = synthetic_dataset(2, 3, 2);
  const auto scores = [&](const std::string& kernel) {
    return predicted(trained(kernel + " | ridge(penalty=0.1)", images), unseen).scores;
  };
  EXPECT_TRUE(close(scores("sum(hog | linear, hog(bins=4) | linear, weights=[2, 1])"),
                    scores("concat(hog, hog, hog(bins=4)) | linear"), 1e-3));
  EXPECT_TRUE(close(scores("sum(hog | quantize | linear)"), scores("hog | linear"), 0.02));
  EXPECT_TRUE(
      close(scores("hog | quantize | gaussian(sigma=3)"), scores("hog | gaussian(sigma=3)"), 0.02));
}

TEST(Model, ALinearOneDoesNotGrowWithTheRows) {
  EXPECT_EQ(trained("hog | linear | ridge", synthetic_dataset(4, 3, 1)).bytes().size(),
            trained("hog | linear | ridge", synthetic_dataset(12, 3, 1)).bytes().size());
}

TEST(Model, LargeOffsetsAndConstantFeaturesChangeNothing) {
  const Blobs blobs(60, 3, 3, 6);
  Matrix<float> far(60, 4, 7);
  copy<float>(blobs.x, far.block(0, 0, 60, 3));
  simd::scale(far.flat(), 1, 1e5F);
  for (const char* recipe :
       {"linear | svm", "gaussian | svm", "linear | ridge", "standardize | polynomial | svm",
        "softmax", "pca | laplacian | logistic", "linear | kpca | softmax"}) {
    EXPECT_EQ(predicted(trained(recipe, Dataset(far, blobs.labels)), Dataset(far)).labels.classes,
              blobs.labels.classes)
        << recipe;
  }
}

TEST(Model, ConstantImagesAreRefusedClearly) {
  const Dataset blank(images_from_rows(Matrix<float>(6, 3072, 0.5F), challenge_shape),
                      Labels(Indices{0, 1, 0, 1, 0, 1}));
  EXPECT_REFUSAL(trained("hog | gaussian | svm", blank), "do not differ");
  EXPECT_REFUSAL(trained("sift | bow(k=2) | linear | svm", blank), "no descriptors");
}

TEST(Model, APrecomputedKernelOfTheWrongShapeIsToldTheRightOne) {
  const Blobs blobs(12, 3, 2, 2);
  const Model model =
      trained("precomputed | svm", Dataset(gram_matrix(linear_kernel(), blobs.x), blobs.labels));
  EXPECT_REFUSAL(predicted(model, Dataset(Matrix<float>(5, 5, 1))),
                 "5 rows of vectors of 12 values");
  EXPECT_REFUSAL(trained("precomputed | svm", Dataset(blobs.x, blobs.labels)), "must be 12 x 12");
}

TEST(Model, AJobPastTheBudgetSaysWhatWouldFit) {
  const Blobs blobs(2000, 3, 2, 2);
  const MemoryBudget budget(12'000'000);
  EXPECT_REFUSAL(trained("gaussian | kpca | softmax", Dataset(blobs.x, blobs.labels)),
                 "at most 1000 rows");
}

TEST(Model, QuantizedRowsScoreAlikeWhenTheGramMatrixDoesNotFit) {
  const Blobs training(700, 710, 3, 0.1), unseen(150, 710, 3, 0.1, 2);
  for (const char* recipe :
       {"quantize | linear | ridge(penalty=0.5)", "quantize | gaussian | ridge(penalty=0.5)",
        "quantize | gaussian | svm"}) {
    SCOPED_TRACE(recipe);
    const auto scores = [&] {
      return predicted(trained(recipe, Dataset(training.x, training.labels), false),
                       Dataset(unseen.x))
          .scores;
    };
    const Matrix<float> stored = scores();
    const MemoryBudget budget(3'000'000);
    ASSERT_FALSE(Gram::fits(700));
    EXPECT_TRUE(close(scores(), stored, 0.01));
  }
}

TEST(Threads, DoNotChangeAModelsBytes) {
  const Dataset images = synthetic_dataset(30, 4, 1);
  const auto with_threads = [&](size_t count) {
    set_thread_count(count);
    return trained(
               "vote(hog | laplacian | kpca(components=20) | softmax, sum(whiten | dsift(step=5) | "
               "pca(components=16) | fisher(k=8) | quantize | linear, "
               "hog | skdes(iterations=2, pyramid=1) | emk(k=16) | gaussian) | ridge, hog | "
               "gaussian | svm)",
               images)
        .bytes();
  };
  const std::string alone = with_threads(1);
  EXPECT_TRUE(with_threads(2) == alone);
  EXPECT_TRUE(with_threads(5) == alone);
  set_thread_count(0);
}

}  // namespace
}  // namespace mercer
