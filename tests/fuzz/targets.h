// The parsers that take untrusted bytes. Each either refuses them with an InputError or gives
// something sound; anything else is a fault. Both libFuzzer and the seeded tests call these.
#pragma once

#include <string>
#include <vector>

namespace mercer {

struct FuzzTarget {
  std::string name;
  /// Whether the bytes were accepted.
  bool (*run)(std::string_view bytes);
  std::vector<std::string> (*seeds)();
};

const std::vector<FuzzTarget>& fuzz_targets();

}  // namespace mercer
