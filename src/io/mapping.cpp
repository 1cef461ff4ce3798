#include "mapping.h"

#include <atomic>
#include <mutex>
#include <utility>
#include <vector>

#include "mercer/system/system.h"

namespace mercer {
namespace {

// Paging out costs time, which a smaller file is spared.
constexpr size_t least_large_file = 256'000'000, bytes_between_pagings = 64'000'000;

struct LargeFile {
  std::weak_ptr<const void> mapping;
  size_t bytes;
};

std::mutex large_files_mutex;
std::vector<LargeFile> large_files;

}  // namespace

std::shared_ptr<const void> map_input(std::FILE* file, size_t bytes) {
  std::shared_ptr<const void> mapping = system::map(file, bytes);
  if (bytes >= least_large_file) {
    const std::lock_guard lock(large_files_mutex);
    std::erase_if(large_files, [](const LargeFile& old) { return old.mapping.expired(); });
    large_files.push_back({mapping, bytes});
  }
  return mapping;
}

void count_as_read(size_t bytes) {
  static std::atomic<size_t> total = 0;
  thread_local size_t uncounted = 0;  // so that threads do not contend at every row
  uncounted += bytes;
  if (uncounted < 1'000'000) return;
  const size_t before = total.fetch_add(uncounted);
  if (before % bytes_between_pagings + std::exchange(uncounted, 0) < bytes_between_pagings) return;
  const std::lock_guard lock(large_files_mutex);
  for (const LargeFile& file : large_files) {
    if (const auto mapping = file.mapping.lock()) system::page_out(mapping.get(), file.bytes);
  }
}

}  // namespace mercer
