#include <atomic>

#include "mercer/pipeline/tuning.h"
#include "support.h"

namespace mercer {
namespace {

Validation validated(std::string_view recipe, const Dataset& data, Cache cache = Cache()) {
  Context context{.cache = std::move(cache)};
  return cross_validate(recipe, data, stratified_folds(data.labels, 3, 0), context);
}

Search searched(std::string_view recipe, const Dataset& data, const SearchOptions& options = {}) {
  Context context;
  return tune(Grid(recipe), data, stratified_folds(data.labels, 3, 0), options, context);
}

/// The same images, counting how often one is opened.
Dataset counting(Dataset data, std::atomic<size_t>& opened) {
  data.samples = std::get<ImageSet>(data.samples).map([&opened](Image image) {
    ++opened;
    return image;
  });
  return data;
}

TEST(CrossValidation, AFoldEqualsTrainingOnItsRowsAlone) {
  const Dataset data = synthetic_dataset(9, 3, 1);
  const Split split = stratified_folds(data.labels, 3, 0)[0];
  const auto part = [&](const Indices& rows) {
    return Dataset(std::get<ImageSet>(data.samples).picked(rows), data.labels.picked(rows));
  };
  for (const std::string recipe :
       {"hog | gaussian | ridge", "augment | hog | pca(components=5) | bow(k=4) | chi2 | ridge",
        "hog | standardize | cosine | kpca(components=4) | linear | ridge",
        "sum(hog | quantize | linear, hog | hellinger) | ridge"}) {
    Context context;
    EXPECT_TRUE(close(held_out_scores(recipe, data, split, context),
                      Model::train(recipe, part(split.training), context)
                          .predict(part(split.held_out), context)
                          .scores,
                      1e-3))
        << recipe;
  }
}

TEST(CrossValidation, StaysAtChanceOnShuffledLabels) {
  Dataset data = synthetic_dataset(60, 4, 1);
  EXPECT_GT(validated("hog | gaussian | svm(c=10)", data).accuracy().mean, 0.4);
  Random(1).shuffle(data.labels.classes);
  for (const char* recipe :
       {"augment(zoom=0.01, mirror=false) | hog | gaussian | svm(c=10)",
        "hog(block=4, bins=12) | skdes(rank=8, pyramid=1, iterations=10) | gaussian | svm(c=10)"}) {
    EXPECT_NEAR(validated(recipe, data).accuracy().mean, 0.25, 0.08) << recipe;
  }
}

TEST(CrossValidation, DoesUnlearnedWorkOnce) {
  std::atomic<size_t> opened = 0;
  const Dataset data = counting(synthetic_dataset(10, 3, 1), opened);
  searched("hog | {gaussian(sigma=2), standardize | linear} | svm(c={1,2})", data);
  EXPECT_EQ(opened, 30U);
}

TEST(Tuning, AgreesWithCrossValidationAndRanksTheBestFirst) {
  const Blobs blobs(90, 4, 3, 1.5);
  const Dataset data(blobs.x, blobs.labels);
  const Search search =
      searched("gaussian(sigma={0.3,2}) | svm(c={10,0.1,1}, tolerance=1e-6)", data);
  ASSERT_EQ(search.trials.size(), 6U);
  for (const Trial& trial : search.trials)
    EXPECT_DOUBLE_EQ(trial.accuracy.mean, validated(trial.recipe, data).accuracy().mean)
        << trial.recipe;
  EXPECT_EQ(search.trials[0].values[0], "2");
  EXPECT_EQ(searched("gaussian(sigma={1,2,3}) | svm(c={1,2,3})", data, {.budget = 4}).trials.size(),
            4U);
}

TEST(Tuning, MergedShardsEqualTheWholeSearch) {
  const Blobs blobs(60, 4, 3, 1);
  const Dataset data(blobs.x, blobs.labels);
  const std::string recipe = "{gaussian, polynomial(degree=2, offset=2), linear} | svm(c={1,10})";
  std::vector<Search> shards;
  for (size_t k = 1; k <= 4; ++k)
    shards.push_back(
        Search::parse(Csv(searched(recipe, data, {.shard = k, .shards = 4}).csv(), "shard")));
  EXPECT_EQ(merge(shards).csv(), searched(recipe, data).csv());
  shards.pop_back();
  EXPECT_REFUSAL(merge(shards), "a shard is missing");
  shards.push_back(searched("linear | svm", data));
  EXPECT_REFUSAL(merge(shards), "different searches");
}

/// Slow enough to be worth the disk.
struct SlowResult {
  size_t runs = 0;

  float from(Cache cache, uint64_t key) {
    return (*cache.remember(key, "slow", {}, [&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(15));
      ++runs;
      return Matrix<float>(10, 10, key);
    }))(9, 9);
  }
};

TEST(Cache, ServesLaterRunsAndRecomputesDamagedEntries) {
  const Folder folder;
  const Cache cache(folder.path);
  SlowResult slow;
  EXPECT_EQ(slow.from(cache, 7) + slow.from(cache, 7), 14);
  EXPECT_EQ(slow.runs, 1U);
  std::filesystem::resize_file(cache.entries().at(0).path, 100);
  EXPECT_EQ(slow.from(cache, 7) + slow.from(cache, 7), 14);
  EXPECT_EQ(slow.runs, 2U);
}

TEST(Cache, DropsTheOldestEntriesAtItsCap) {
  const Folder folder;
  const Cache cache(folder.path, 1000);
  SlowResult slow;
  for (const uint64_t key : {1, 2, 1, 3, 1}) slow.from(cache, key);
  EXPECT_EQ(slow.runs, 3U);
  EXPECT_EQ(cache.entries().size(), 2U);
  cache.shrink_to(0);
  EXPECT_TRUE(cache.entries().empty());
}

TEST(Cache, SparesFeaturesWhenOnlyTheClassifierChanges) {
  const Folder folder;
  std::atomic<size_t> opened = 0;
  Dataset data = counting(synthetic_dataset(4, 3, 1), opened);
  data.samples = std::get<ImageSet>(data.samples).map([](Image image) {
    std::this_thread::sleep_for(std::chrono::milliseconds(12));
    return image;
  });
  validated("hog | bow(k=4) | linear | svm", data, Cache(folder.path));
  opened = 0;
  const Validation again = validated("hog | bow(k=4) | linear | ridge", data, Cache(folder.path));
  EXPECT_EQ(opened, 0U);
  EXPECT_TRUE(close(again.prediction.scores,
                    validated("hog | bow(k=4) | linear | ridge", data).prediction.scores, 0));
}

}  // namespace
}  // namespace mercer
