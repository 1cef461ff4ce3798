#include <algorithm>
#include <array>
#include <atomic>

#include "mercer/core/error.h"
#include "mercer/simd/simd.h"
#include "mercer/system/system.h"
#include "processor.h"

namespace mercer::simd {

extern const Routines baseline_routines, avx2_routines, avx512_routines, dotprod_routines;

namespace {

Level initial_level() {
  const std::vector<Level> levels = available_levels();
  const std::string forced = system::environment("MERCER_SIMD");
  if (forced.empty()) return levels.back();
  std::vector<std::string> names;
  for (const Level candidate : levels) {
    if (name(candidate) == forced) return candidate;
    names.emplace_back(name(candidate));
  }
  refuse("MERCER_SIMD is ", excerpt(forced), ", but this processor offers ", join(names, ", "));
}

std::atomic<Level>& current_level() {
  static std::atomic<Level> current = initial_level();
  return current;
}

}  // namespace

std::string_view name(Level level) {
  return std::array{"baseline", "avx2", "avx512", "dotprod"}[static_cast<size_t>(level)];
}

std::vector<Level> available_levels() {
  std::vector<Level> levels{Level::baseline};
  if (processor().avx2) levels.push_back(Level::avx2);
  if (processor().avx512) levels.push_back(Level::avx512);
  if (processor().dotprod) levels.push_back(Level::dotprod);
  return levels;
}

Level level() { return current_level(); }

void set_level(Level level) {
  const std::vector<Level> levels = available_levels();
  require(std::ranges::contains(levels, level), "this processor lacks ", name(level));
  current_level() = level;
}

const Routines& routines() {
#ifdef __x86_64__
  static constexpr std::array tables{&baseline_routines, &avx2_routines, &avx512_routines};
  return *tables[static_cast<size_t>(level())];
#else
  return level() == Level::dotprod ? dotprod_routines : baseline_routines;
#endif
}

bool has_bfloat16() { return level() == Level::avx512 && processor().bfloat16; }

const Bfloat16Routines& bfloat16() {
  return has_bfloat16() ? routines().bfloat16 : routines().emulated_bfloat16;
}

std::string instructions() { return text(name(level()), has_bfloat16() ? "+bfloat16" : ""); }

}  // namespace mercer::simd
