// Tables that depend only on an image's size, kept from one image to the next.
#pragma once

#include <algorithm>
#include <list>
#include <tuple>

namespace mercer {

/// Make(arguments...). A thread keeps its last few results, so a reference outlasts several calls.
template <auto Make, class... Arguments>
const auto& recent(Arguments... arguments) {
  using Entry = std::pair<std::tuple<Arguments...>, decltype(Make(arguments...))>;
  thread_local std::list<Entry> kept;
  const std::tuple key(arguments...);
  if (const auto found = std::ranges::find(kept, key, &Entry::first); found != kept.end()) {
    kept.splice(kept.begin(), kept, found);
  } else {
    if (kept.size() == 8) kept.pop_back();
    kept.emplace_front(key, Make(arguments...));
  }
  return kept.front().second;
}

}  // namespace mercer
