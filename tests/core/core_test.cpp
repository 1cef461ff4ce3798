#include <atomic>
#include <thread>

#include "mercer/core/cancel.h"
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

// Recorded submissions and the folds of published figures rest on these.
TEST(Random, KeepsItsValues) {
  Random zero(0);  // SplitMix64's published outputs from the state 0
  for (const uint64_t word : {0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4U, 0x06c45d188009454fU})
    EXPECT_EQ(zero.next(), word);
  EXPECT_EQ(Random(0).uniform(), std::ldexp(0xe220a8397b1dcdaf >> 11, -53));
  EXPECT_EQ(Random(0).below(1000), 0xe220a8397b1dcdaf % 1000);
  EXPECT_EQ(Random(7, 3).next(), 0xa29f358f4432db7U);
  EXPECT_NEAR(Random(0).normal(), -1.8839083333524405, 1e-12);
  EXPECT_EQ(Random(0).sample(100, 4), (Indices{35, 38, 39, 55}));
  Indices items = all_indices(6);
  Random(0).shuffle(items);
  EXPECT_EQ(items, (Indices{4, 2, 5, 3, 0, 1}));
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
  std::vector<std::atomic<int>> runs(35 * 11UZ);
  parallel_for(35, [&](size_t i) { parallel_for(11, [&](size_t j) { ++runs[i * 11 + j]; }); });
  EXPECT_TRUE(std::ranges::all_of(runs, [](const auto& count) { return count == 1; }));
}

TEST(Threads, RethrowTheLowestFailure) {
  EXPECT_REFUSAL(parallel_for(200, [](size_t i) { require(i < 40, "task ", i, '.'); }), "task 40.");
}

TEST(Threads, StopStartingTasksOnceCancelled) {
  for (const size_t threads : {1, 3}) {
    set_thread_count(threads);
    std::atomic<bool> stop = false;
    std::atomic<size_t> started = 0;
    const Cancellable scope(stop);
    const auto inner = [&](size_t) {
      if (++started >= 10) stop = true;
    };
    EXPECT_THROW(parallel_for(50, [&](size_t) { parallel_for(50, inner); }), Cancelled);
    EXPECT_LT(started, 10 + threads);
  }
  set_thread_count(0);
  EXPECT_NO_THROW(parallel_for(9, [](size_t) {}));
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
  EXPECT_REFUSAL(require_rows_fit(5000, 4000, "it"), "at most 1000 rows");
  EXPECT_REFUSAL(require_square_fits(5000, 4, "it"), "at most 500 rows");
}

TEST(Memory, BoundsAllMatricesTogether) {
  const MemoryBudget budget(250'000'000);
  const auto hundred_megabytes = [] { return Matrix<float>::uninitialized(5000, 5000); };
  Matrix<float> first = hundred_megabytes(), second = hundred_megabytes();
  EXPECT_THROW(hundred_megabytes(), OverBudget);
  second = {};
  EXPECT_NO_THROW(hundred_megabytes());
}

TEST(Threads, RunTasksOneAtATimeWhenOnlyOneFits) {
  set_thread_count(4);
  const MemoryBudget budget(150'000'000);
  std::vector<size_t> sizes(12);
  const auto task = [&](size_t i, size_t rows) {
    const auto x = Matrix<float>::uninitialized(rows, 5000);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    sizes[i] = x.rows();
  };
  parallel_while_room(12, [&](size_t i) { task(i, 5000); });
  EXPECT_EQ(sizes, Indices(12, 5000));
  EXPECT_THROW(parallel_while_room(12, [&](size_t i) { task(i, 9000); }), OverBudget);
  set_thread_count(0);
}

TEST(Memory, AFreedBlockServesTheNextArrayOfItsSizeAndNoTwoAtOnce) {
  const auto freed = reinterpret_cast<uintptr_t>(Matrix<float>(300, 300).data());
  const Matrix<float> first(300, 299, 1), second(300, 299, 2);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(first.data()), freed);
  EXPECT_EQ(first, Matrix<float>(300, 299, 1));
}

}  // namespace
}  // namespace mercer
