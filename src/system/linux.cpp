#include <link.h>
#include <sched.h>
#include <sys/auxv.h>

#include <algorithm>
#include <thread>

#include "mercer/system/system.h"

namespace mercer::system {

size_t usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return std::max(1U, std::thread::hardware_concurrency());
}

bool enables_avx512_lazily() { return false; }

bool arm_has_dot_products() {
  constexpr unsigned long hwcap_asimddp = 1UL << 20;
  return (getauxval(AT_HWCAP) & hwcap_asimddp) != 0;
}

Path cache_folder() {
  const Path home = environment("HOME");
  return home.empty() ? home : home / ".cache";
}

std::vector<Path> loaded_files() {
  std::vector<Path> files;
  const auto add = [](dl_phdr_info* loaded, size_t /*size*/, void* list) {
    static_cast<std::vector<Path>*>(list)->emplace_back(*loaded->dlpi_name != 0 ? loaded->dlpi_name
                                                                                : "/proc/self/exe");
    return 0;
  };
  dl_iterate_phdr(add, &files);
  return files;
}

std::from_chars_result read_double(const char* begin, const char* end, double& value) {
  return std::from_chars(begin, end, value);
}

}  // namespace mercer::system
