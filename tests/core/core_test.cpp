#include <atomic>

#include "mercer/core/hash.h"
#include "support.h"

namespace mercer {
namespace {

TEST(Random, HasTheMomentsOfItsDistributions) {
  Random random(7);
  constexpr size_t n = 50'000;
  EXPECT_NEAR(sum_over(n, [&](size_t) { return random.uniform(); }) / n, 0.5, 0.005);
  EXPECT_NEAR(sum_over(n, [&](size_t) { return random.normal(); }) / n, 0, 0.015);
  EXPECT_NEAR(sum_over(n, [&](size_t) { return std::pow(random.normal(), 2); }) / n, 1, 0.03);
  EXPECT_NEAR(sum_over(n, [&](size_t) { return random.below(7); }) / n, 3, 0.03);
}

TEST(Random, DependsOnSeedAndStreamAlone) {
  EXPECT_EQ(Random(1, 2).next(), Random(1, 2).next());
  EXPECT_NE(Random(1, 2).next(), Random(2, 1).next());
  const Indices sample = Random(3).sample(100, 30);
  EXPECT_EQ(sample.size(), 30U);
  EXPECT_EQ(std::ranges::adjacent_find(sample, std::greater_equal()), sample.end());
  EXPECT_EQ(Random(3).sample(4, 9), all_indices(4));
}

TEST(Threads, RunEachTaskOnceEvenWhenNested) {
  std::vector<std::atomic<int>> runs(35 * size_t{11});
  parallel_for(35, [&](size_t i) { parallel_for(11, [&](size_t j) { ++runs[i * 11 + j]; }); });
  EXPECT_TRUE(std::ranges::all_of(runs, [](const auto& count) { return count == 1; }));
}

TEST(Threads, RethrowTheLowestFailure) {
  EXPECT_REFUSAL(parallel_for(200, [](size_t i) { require(i < 40, "task ", i, '.'); }), "task 40.");
}

TEST(Hash, IgnoresHowBytesAreCutButNoByte) {
  std::string bytes(300, 'a');
  const uint64_t whole = hash_of(bytes);
  for (size_t i = 0; i < bytes.size(); ++i) {
    EXPECT_EQ(Hasher().add(bytes.substr(0, i)).add(bytes.substr(i)).digest(), whole);
    bytes[i] = 'b';
    EXPECT_NE(hash_of(bytes), whole);
    bytes[i] = 'a';
  }
}

TEST(Memory, RefusalSaysWhatWouldFit) {
  const MemoryBudget budget(4'000'000);
  EXPECT_REFUSAL(Matrix<float>(5000, 1000), "at most 1000 rows");
  EXPECT_REFUSAL(require_square_fits(5000, 4, "it"), "at most 500 rows");
}

}  // namespace
}  // namespace mercer
