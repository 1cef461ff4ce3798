#include "support.h"
#include "targets.h"

namespace mercer {
namespace {

std::string mutated(std::string bytes, Random& random) {
  constexpr std::string_view marks = ",;\"\n\t 019.-e:(){}[]|=#";
  for (size_t edits = 1 + random.below(3); edits > 0 && !bytes.empty(); --edits) {
    const size_t place = random.below(bytes.size()), kind = random.below(4);
    if (kind == 0) bytes[place] = static_cast<char>(random.below(256));
    if (kind == 1) bytes[place] = marks[random.below(marks.size())];
    if (kind == 2) bytes.erase(place, 1 + random.below(8));
    if (kind == 3) bytes.insert(place, bytes.substr(random.below(bytes.size()), random.below(12)));
  }
  return bytes;
}

TEST(Parsers, AcceptOrRefuseEveryMutation) {
  const MemoryBudget budget(100'000'000);
  for (const FuzzTarget& target : fuzz_targets()) {
    Random random(1);
    for (const std::string& seed : target.seeds()) {
      EXPECT_TRUE(target.run(seed)) << target.name;
      size_t refused = 0;
      for (int round = 0; round < 400; ++round)
        refused += target.run(mutated(seed, random)) ? 0 : 1;
      EXPECT_GT(refused, 0U) << target.name;
    }
  }
}

}  // namespace
}  // namespace mercer
