#include "mercer/pipeline/kernel_samples.h"
#include "mercer/pipeline/version.h"
#include "recipes.h"

namespace mercer {
namespace {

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

/// The recipe's Gram matrix, with a memory of earlier calls.
Matrix<float> remembered_gram(std::string_view recipe, const Matrix<float>& x, Context& context) {
  Data data{Dataset(x)};
  data.reuse = Reuse::everything;
  const Data kernel = Chain(parse_recipe(recipe)).fit(data, context).output;
  return kernel_values(kernel, kernel, context);
}

TEST(Cache, TellsEmbeddingsApartByEveryRow) {
  for (size_t row = 0; row < 40; ++row) {
    Matrix<float> x(tabulate(40, 6, [](size_t i, size_t j) { return (i >> j) & 1; }).view());
    x(row, 0) = 9;
    Context context;
    for (const int beta : {1, 3}) {
      ASSERT_TRUE(close(remembered_gram(text("intersection(beta=", beta, ')'), x, context),
                        gram_matrix(intersection_kernel(beta), x), 0.01));
    }
  }
}

TEST(Cache, KeepsAKernelsOwnValuesApartFromThoseForSolvers) {
  const Matrix<float> x = random_matrix(20, 3, 1, 50, 51);
  Data data{Dataset(x)};
  data.reuse = Reuse::everything;
  const auto features = [&](Context& context) {
    return *Chain(parse_recipe("linear | nystrom")).fit(data, context).output.matrix(context);
  };
  Context fresh, used;
  const Matrix<float> expected = features(fresh);
  for (int round = 0; round < 2; ++round) {
    EXPECT_TRUE(close(remembered_gram("linear", x, used), gram_matrix(linear_kernel(), x), 0));
    EXPECT_TRUE(close(features(used), expected, 0));
  }
}

TEST(Cache, KeysCoverTheSeedTheLabelsAndTheBudget) {
  Blobs blobs(40, 3, 2, 1);
  const auto key = [&](uint64_t seed) {
    Context context{.seed = seed};
    return Chain(parse_recipe("gaussian | svm"))
        .fit(Data(Dataset(blobs.x, blobs.labels)), context)
        .chain.key();
  };
  std::set<uint64_t> keys{key(0), key(0), key(1)};
  EXPECT_EQ(keys.size(), 2U);
  std::swap(blobs.labels.classes[0], blobs.labels.classes[1]);
  keys.insert(key(0));
  const MemoryBudget budget(50'000'000);
  keys.insert(key(0));
  EXPECT_EQ(keys.size(), 4U);
}

TEST(Data, CostlyDescriptorsThatWereSampledAreHeldForOneMoreReading) {
  std::atomic<size_t> made = 0;
  const Data data(DescriptorSets(3,
                                 [&](size_t i) {
                                   ++made;
                                   std::this_thread::sleep_for(std::chrono::milliseconds(1));
                                   return DescriptorSet(Matrix<float>(1, 1, static_cast<float>(i)));
                                 }),
                  1);
  EXPECT_EQ(data.picked({2, 1}).holding().descriptors()[0].values(0, 0), 2);
  EXPECT_EQ(data.descriptors()[2].values(0, 0), 2);
  EXPECT_EQ(made, 1U);
  EXPECT_EQ(data.descriptors()[2].values(0, 0), 2);
  EXPECT_EQ(made, 2U);
}

}  // namespace
}  // namespace mercer
