#include "mercer/io/file.h"

#include <array>
#include <atomic>
#include <cstring>
#include <iomanip>
#include <random>

#include "mapping.h"
#include "mercer/core/error.h"
#include "mercer/core/hash.h"
#include "mercer/core/memory.h"
#include "mercer/system/system.h"

namespace mercer {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const Path& path,
                                std::error_code reason = {errno, std::generic_category()}) {
  throw std::system_error(reason, "cannot write " + path.string());
}

Path unique_name(const Path& folder) {
  std::random_device entropy;  // Runs on different machines may share a folder.
  return folder / (".mercer-" + hexadecimal(uint64_t{entropy()} << 32 | entropy()) + ".part");
}

/// Absolute, and through any symbolic link.
Path real_path(const Path& path) { return fs::weakly_canonical(fs::absolute(path)); }

}  // namespace

/// Where a signal handler finds the name of a draft, without locks or the heap.
struct DraftSlot {
  std::atomic<bool> taken, named;
  std::array<Path::Native::value_type, 4096> name;
};
static std::array<DraftSlot, 64> draft_slots;

/// The name of a hidden file, which is removed with it.
class OutputFile::Draft {
 public:
  explicit Draft(const Path& folder) : path(unique_name(folder)) {
    for (DraftSlot& slot : draft_slots) {
      if (slot.taken.exchange(true)) continue;
      slot.name[std::basic_string_view(path.c_str()).copy(slot.name.data(), slot.name.size() - 1)] =
          0;
      slot.named = true;
      slot_ = &slot;
      break;
    }
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    system::remove_file(path.c_str());
    if (slot_ == nullptr) return;
    slot_->named = false;
    slot_->taken = false;
  }

  const Path path;

 private:
  DraftSlot* slot_ = nullptr;
};

void remove_drafts() {
  for (const DraftSlot& slot : draft_slots) {
    if (slot.named) system::remove_file(slot.name.data());
  }
}

std::optional<int> descriptor_of(const Path& path) {
  return path == "-" ? system::standard_output : system::named_descriptor(path);
}

std::string ending_of(const Path& path) { return lowercase(path.extension().string()); }

InputFile::InputFile(const Path& path) {
  std::error_code missing;
  require(!fs::is_directory(path, missing), "cannot read ", path.string(), ": it is a folder");
  const Stream stream(system::open(path, system::Access::read), std::fclose);
  if (!stream) refuse("cannot read ", path.string(), ": ", std::strerror(errno));
  load(stream.get());
}

InputFile::InputFile(std::FILE* stream) { load(stream); }

void InputFile::load(std::FILE* stream) {
  if (const size_t size = system::size_of(stream)) {
    storage_ = map_input(stream, size);
    if (!storage_) throw std::bad_alloc();
    bytes_ = {static_cast<const char*>(storage_.get()), size};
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
  const auto require_access = [&](const Path& place) {
    if (!system::may_write(place))
      refuse("cannot write ", path.string(), ": ", std::strerror(errno));
  };
  if (const auto descriptor = descriptor_of(path)) {
    return require(system::may_write(*descriptor), "cannot write ", path.string(),
                   ": it is not open for writing");
  }
  if (system::is_device(path)) return require_access(path);
  require(!path.empty() && !fs::is_directory(path), "cannot write ", std::quoted(path.string()),
          ": it is not a file's name");
  if (fs::exists(path)) require_access(path);
  require_access(real_path(path).parent_path());
}

OutputFile::OutputFile(const Path& path) : destination_(path) {
  require_writable(path);
  if (const auto descriptor = descriptor_of(path)) {
    stream_.reset(system::open_descriptor(*descriptor));
  } else if (system::is_device(path)) {
    stream_.reset(system::open(path, system::Access::append));
  } else {
    destination_ = real_path(path);
    draft_ = std::make_unique<Draft>(destination_.parent_path());
    stream_.reset(system::open(draft_->path, system::Access::create));
  }
  if (!stream_) fail_to_write(path);
  std::error_code ignored;
  if (const fs::file_status earlier = fs::status(path, ignored); draft_ && fs::exists(earlier))
    fs::permissions(draft_->path, earlier.permissions() & fs::perms::all, ignored);
}

OutputFile::~OutputFile() = default;

void OutputFile::write(std::string_view bytes) { write_bytes(stream_.get(), bytes, destination_); }

void OutputFile::commit() {
  // An earlier file is given up only for one that has reached the disk.
  const bool replacing = draft_ && fs::exists(destination_);
  if (std::fflush(stream_.get()) != 0 || (replacing && !system::sync(stream_.get())) ||
      std::fclose(stream_.release()) != 0) {
    fail_to_write(destination_);
  }
  std::error_code failure;
  if (draft_) fs::rename(draft_->path, destination_, failure);
  if (failure) fail_to_write(destination_, failure);
  draft_.reset();
}

void write_file(const Path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

Stream scratch_file() {
  const Path folder = fs::temp_directory_path();
  Stream stream(system::open_scratch(folder), std::fclose);
  if (!stream) fail_to_write(folder / "a scratch file");
  return stream;
}

void write_bytes(std::FILE* stream, std::string_view bytes, const Path& name) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), stream) != bytes.size())
    fail_to_write(name);
}

}  // namespace mercer
