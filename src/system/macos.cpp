#include <mach-o/dyld.h>
#include <sys/sysctl.h>
#include <xlocale.h>

#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <thread>

#include "mercer/system/system.h"

namespace mercer::system {

size_t usable_cores() { return std::thread::hardware_concurrency(); }

bool arm_has_dot_products() { return true; }  // since the M1

bool enables_avx512_lazily() {
  int enabled = 0;
  size_t size = sizeof enabled;
  return sysctlbyname("hw.optional.avx512f", &enabled, &size, nullptr, 0) == 0 && enabled != 0;
}

Path cache_folder() {
  const Path home = environment("HOME");
  return home.empty() ? home : home / "Library/Caches";
}

std::vector<Path> loaded_files() {
  std::vector<Path> files;
  while (const char* name = _dyld_get_image_name(files.size())) files.emplace_back(name);
  return files;
}

std::from_chars_result read_double(const char* begin, const char* end, double& value) {
  static const locale_t classic = newlocale(LC_ALL_MASK, "C", nullptr);
  // Without an x, a blank or a leading plus, strtod reads just what from_chars does.
  const std::string_view rest(begin, end);
  const std::string word(rest.substr(0, rest.find_first_not_of("0123456789.+-eEaAfFiInNtTyY")));
  char* stop = nullptr;
  errno = 0;
  const double number = strtod_l(word.c_str(), &stop, classic);
  const char* const after = begin + (stop - word.c_str());
  if (after == begin || word[0] == '+') return {begin, std::errc::invalid_argument};
  if (errno == ERANGE && (number == 0 || std::isinf(number)))
    return {after, std::errc::result_out_of_range};
  value = number;
  return {after, std::errc{}};
}

}  // namespace mercer::system
