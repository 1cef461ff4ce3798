// The libFuzzer entry. MERCER_FUZZ_TARGET names the target; its seeds go into the last argument,
// the corpus folder.
#include <algorithm>

#include "mercer/core/error.h"
#include "mercer/core/memory.h"
#include "mercer/core/parallel.h"
#include "mercer/io/file.h"
#include "targets.h"

namespace {

const mercer::FuzzTarget& target() {
  const char* name = std::getenv("MERCER_FUZZ_TARGET");
  const auto found = std::ranges::find(mercer::fuzz_targets(), name == nullptr ? "" : name,
                                       &mercer::FuzzTarget::name);
  mercer::require(found != mercer::fuzz_targets().end(),
                  "set MERCER_FUZZ_TARGET to readers, recipe or model");
  return *found;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  mercer::set_thread_count(1);
  mercer::set_memory_budget(100'000'000);
  const mercer::Path corpus = (*argv)[*argc - 1];
  if (!std::filesystem::is_directory(corpus)) return 0;
  size_t number = 0;
  for (const std::string& seed : target().seeds())
    mercer::write_file(corpus / mercer::text("seed", ++number), seed);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  target().run({bytes, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
