#include "mercer/io/file.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <random>

#include "mercer/core/error.h"
#include "mercer/core/hash.h"
#include "mercer/core/memory.h"

namespace mercer {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const Path& path) {
  throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
}

Path unique_name(const Path& folder) {
  std::random_device entropy;  // Runs on different machines may share a folder.
  return folder / (".mercer-" + hexadecimal(uint64_t{entropy()} << 32 | entropy()) + ".part");
}

bool is_device(const Path& path) { return fs::exists(path) && !fs::is_regular_file(path); }

}  // namespace

InputFile::InputFile(const Path& path) {
  const Stream stream(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!stream) refuse("cannot read ", path.string(), ": ", std::strerror(errno));
  require(!fs::is_directory(path), "cannot read ", path.string(), ": it is a folder");
  load(stream.get());
}

InputFile::InputFile(std::FILE* stream) { load(stream); }

void InputFile::load(std::FILE* stream) {
  struct stat status {};
  if (fstat(fileno(stream), &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0) {
    const size_t size = status.st_size;
    void* mapping = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fileno(stream), 0);
    if (mapping == MAP_FAILED) throw std::bad_alloc();
    storage_ = std::shared_ptr<void>(mapping, [size](void* start) { munmap(start, size); });
    bytes_ = {static_cast<const char*>(mapping), size};
    return;
  }
  const auto content = std::make_shared<std::string>();
  std::array<char, 65536> chunk{};
  while (const size_t got = std::fread(chunk.data(), 1, chunk.size(), stream)) {
    content->append(chunk.data(), got);
    require(content->size() < memory_budget() / 2, "the piped input exceeds the memory budget");
  }
  storage_ = content;
  bytes_ = *content;
}

void require_writable(const Path& path) {
  require(!path.empty() && !fs::is_directory(path), "cannot write ", path,
          ": it is not a file's name");
  const bool existing = fs::exists(path);
  if ((existing && access(path.c_str(), W_OK) != 0) ||
      (!is_device(path) &&
       access(fs::weakly_canonical(fs::absolute(path)).parent_path().c_str(), W_OK) != 0)) {
    refuse("cannot write ", path.string(), ": ", std::strerror(errno));
  }
}

OutputFile::OutputFile(const Path& path) : destination_(path) {
  require_writable(path);
  if (!is_device(path)) {
    destination_ = fs::weakly_canonical(fs::absolute(path));  // through any symbolic link
    draft_ = unique_name(destination_.parent_path());
  }
  stream_.reset(draft_.empty() ? std::fopen(path.c_str(), "ab")
                               : std::fopen(draft_.c_str(), "wbx"));
  if (!stream_) fail_to_write(path);
  struct stat earlier {};
  if (!draft_.empty() && stat(path.c_str(), &earlier) == 0)
    fchmod(fileno(stream_.get()), earlier.st_mode & 0777);
}

OutputFile::~OutputFile() {
  if (!draft_.empty()) unlink(draft_.c_str());
}

void OutputFile::write(std::string_view bytes) { write_bytes(stream_.get(), bytes, destination_); }

void OutputFile::commit() {
  // An earlier file is given up only for one that has reached the disk.
  const bool replacing = !draft_.empty() && fs::exists(destination_);
  if (std::fflush(stream_.get()) != 0 || (replacing && fsync(fileno(stream_.get())) != 0) ||
      std::fclose(stream_.release()) != 0 ||
      (!draft_.empty() && std::rename(draft_.c_str(), destination_.c_str()) != 0)) {
    fail_to_write(destination_);
  }
  draft_.clear();
}

void write_file(const Path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

Stream scratch_file() {
  std::string name = fs::temp_directory_path() / "mercer-XXXXXX";
  Stream stream(fdopen(mkstemp(name.data()), "w+b"), std::fclose);
  if (!stream) fail_to_write(name);
  unlink(name.c_str());
  return stream;
}

void write_bytes(std::FILE* stream, std::string_view bytes, const Path& name) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), stream) != bytes.size())
    fail_to_write(name);
}

}  // namespace mercer
