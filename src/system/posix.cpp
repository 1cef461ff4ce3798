// What Linux and macOS share.
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>

#include "mercer/system/system.h"

namespace mercer::system {
namespace {

namespace fs = std::filesystem;

std::atomic<void (*)()> tidy_up;

void die_tidily(int signal) {
  tidy_up.load()();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

size_t usable_memory() {
  size_t bytes = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0) bytes = std::min<size_t>(bytes, limit.rlim_cur);
  }
  return bytes;
}

void* allocate_pages(size_t bytes) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
#ifdef MADV_HUGEPAGE
  madvise(pages, bytes, MADV_HUGEPAGE);
#endif
  return pages;
}

void free_pages(void* pages, size_t bytes) { munmap(pages, bytes); }

void sleep_while_equal(const std::atomic<unsigned>& value, unsigned old) {
  // The last load of `wait` lies inside libstdc++, where the thread sanitizer cannot see it.
  while (value == old) value.wait(old);
}

void wake_sleepers(std::atomic<unsigned>& value) { value.notify_all(); }

void call_in_forked_children(void (*handler)()) { pthread_atfork(nullptr, nullptr, handler); }

std::FILE* open(const Path& path, Access access) {
  return std::fopen(path.c_str(), std::array{"rb", "ab", "wbx"}[static_cast<size_t>(access)]);
}

std::FILE* open_descriptor(int descriptor) { return fdopen(dup(descriptor), "wb"); }

std::FILE* open_scratch(const Path& folder) {
  std::string name = folder / "mercer-XXXXXX";
  const int descriptor = mkstemp(name.data());
  if (descriptor == -1) return nullptr;
  unlink(name.c_str());
  return fdopen(descriptor, "w+b");
}

std::optional<int> named_descriptor(Path path) {
  std::error_code missing;
  for (int links = 0; links < 40; ++links) {
    for (const char* descriptors : {"/proc/self/fd", "/dev/fd"}) {
      if (fs::equivalent(path.parent_path(), descriptors, missing))
        return static_cast<int>(std::strtol(path.filename().c_str(), nullptr, 10));
    }
    if (!fs::is_symlink(path, missing)) break;
    path = path.parent_path() / Path(fs::read_symlink(path, missing));
  }
  return std::nullopt;
}

bool is_device(const Path& path) {
  std::error_code missing;
  return fs::is_other(path, missing);
}

bool may_write(const Path& path) { return access(path.c_str(), W_OK) == 0; }

bool may_write(int descriptor) {
  const int flags = fcntl(descriptor, F_GETFL);
  return flags != -1 && (flags & O_ACCMODE) != O_RDONLY;
}

size_t size_of(std::FILE* file) {
  struct stat status{};
  return fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

std::shared_ptr<const void> map(std::FILE* file, size_t bytes) {
  void* mapping = mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE, fileno(file), 0);
  if (mapping == MAP_FAILED) return nullptr;
  return {mapping, [bytes](void* start) { munmap(start, bytes); }};
}

void page_out(const void* mapping, size_t bytes) {
  madvise(const_cast<void*>(mapping), bytes, MADV_DONTNEED);
}

bool read_at(std::FILE* file, size_t offset, std::span<char> place) {
  return pread(fileno(file), place.data(), place.size(), static_cast<off_t>(offset)) ==
         std::ssize(place);
}

bool sync(std::FILE* file) { return fsync(fileno(file)) == 0; }

void remove_file(const char* name) { unlink(name); }

std::string environment(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

std::vector<std::string> arguments(int argc, char** argv) { return {argv + 1, argv + argc}; }

void prepare_output() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

bool standard_error_is_terminal() { return isatty(STDERR_FILENO) != 0; }

void on_interrupt(void (*tidy)()) {
  tidy_up = tidy;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    // What nohup ignores stays ignored.
    if (std::signal(signal, die_tidily) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

}  // namespace mercer::system
