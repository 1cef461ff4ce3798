#define NOMINMAX
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
// These need windows.h first.
#include <fcntl.h>
#include <io.h>
#include <psapi.h>
#include <shellapi.h>

#include <cerrno>
#include <cstdlib>
#include <random>
#include <thread>

#include "mercer/system/system.h"

namespace mercer::system {
namespace {

constexpr size_t longest_path = 32768;

std::atomic<void (*)()> tidy_up;

BOOL WINAPI die_tidily(DWORD /*event*/) {
  tidy_up.load()();
  return FALSE;  // The next handler ends the process.
}

std::string utf8(const wchar_t* wide) {
  std::string bytes(WideCharToMultiByte(CP_UTF8, 0, wide, -1, nullptr, 0, nullptr, nullptr), 0);
  WideCharToMultiByte(CP_UTF8, 0, wide, -1, bytes.data(), bytes.size(), nullptr, nullptr);
  bytes.pop_back();
  return bytes;
}

HANDLE handle_of(int descriptor) { return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)); }
HANDLE handle_of(std::FILE* file) { return handle_of(_fileno(file)); }

/// A file from _wfopen could be neither removed nor renamed while it is open.
std::FILE* open_shared(const Path& path, const char* mode, DWORD rights, DWORD disposition,
                       DWORD flags = FILE_ATTRIBUTE_NORMAL) {
  const HANDLE file =
      CreateFileW(path.c_str(), rights, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                  nullptr, disposition, flags, nullptr);
  if (file != INVALID_HANDLE_VALUE)
    return _fdopen(_open_osfhandle(reinterpret_cast<intptr_t>(file), _O_BINARY), mode);
  errno = std::system_category().default_error_condition(GetLastError()).value();
  return nullptr;
}

}  // namespace

size_t usable_memory() {
  MEMORYSTATUSEX status{.dwLength = sizeof status};
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
}

void* allocate_pages(size_t bytes) {
  return VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void free_pages(void* pages, size_t /*bytes*/) { VirtualFree(pages, 0, MEM_RELEASE); }

size_t usable_cores() { return std::thread::hardware_concurrency(); }

bool enables_avx512_lazily() { return false; }

// Here libc++'s std::atomic::wait polls, and would wake milliseconds late.
void sleep_while_equal(const std::atomic<unsigned>& value, unsigned old) {
  while (value == old)
    WaitOnAddress(const_cast<std::atomic<unsigned>*>(&value), &old, sizeof old, INFINITE);
}

void wake_sleepers(std::atomic<unsigned>& value) { WakeByAddressAll(&value); }

void call_in_forked_children(void (* /*handler*/)()) {}  // Windows has no fork.

std::FILE* open(const Path& path, Access access) {
  if (access == Access::read) return open_shared(path, "rb", GENERIC_READ, OPEN_EXISTING);
  if (access == Access::append) return open_shared(path, "ab", GENERIC_WRITE, OPEN_EXISTING);
  return open_shared(path, "wb", GENERIC_WRITE, CREATE_NEW);
}

std::FILE* open_descriptor(int descriptor) {
  const int copy = _dup(descriptor);
  _setmode(copy, _O_BINARY);
  return _fdopen(copy, "wb");
}

std::FILE* open_scratch(const Path& folder) {
  std::random_device entropy;
  const Path name = "mercer-" + std::to_string(uint64_t{entropy()} << 32 | entropy());
  return open_shared(folder / name, "w+b", GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                     FILE_FLAG_DELETE_ON_CLOSE);
}

std::optional<int> named_descriptor(Path /*path*/) { return std::nullopt; }

bool is_device(const Path& path) {
  std::wstring full(longest_path, 0);
  GetFullPathNameW(path.c_str(), full.size(), full.data(), nullptr);
  return full.starts_with(LR"(\\.\)");
}

bool may_write(const Path& path) {
  constexpr int writing = 2;
  return is_device(path) || _waccess(path.c_str(), writing) == 0;
}

bool may_write(int descriptor) { return GetFileType(handle_of(descriptor)) != FILE_TYPE_UNKNOWN; }

size_t size_of(std::FILE* file) {
  LARGE_INTEGER size{};
  if (GetFileType(handle_of(file)) == FILE_TYPE_DISK) GetFileSizeEx(handle_of(file), &size);
  return size.QuadPart;
}

std::shared_ptr<const void> map(std::FILE* file, size_t bytes) {
  const HANDLE mapping = CreateFileMappingW(handle_of(file), nullptr, PAGE_READONLY, 0, 0, nullptr);
  if (mapping == nullptr) return nullptr;
  const void* view = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, bytes);
  CloseHandle(mapping);
  return {view, UnmapViewOfFile};
}

// That is what unlocking does to pages that are not locked.
void page_out(const void* mapping, size_t bytes) {
  VirtualUnlock(const_cast<void*>(mapping), bytes);
}

bool read_at(std::FILE* file, size_t offset, std::span<char> place) {
  OVERLAPPED position{};
  position.Offset = static_cast<DWORD>(offset);
  position.OffsetHigh = static_cast<DWORD>(offset >> 32);
  DWORD count = 0;
  ReadFile(handle_of(file), place.data(), place.size(), &count, &position);
  return count == place.size();
}

bool sync(std::FILE* file) { return _commit(_fileno(file)) == 0; }

void remove_file(const wchar_t* name) { DeleteFileW(name); }

std::string environment(const char* variable) {
  const std::string_view name = variable;
  const wchar_t* value = _wgetenv(std::wstring(name.begin(), name.end()).c_str());
  return value != nullptr ? utf8(value) : "";
}

Path cache_folder() { return environment("LOCALAPPDATA"); }

std::vector<Path> loaded_files() {
  DWORD bytes = 0;
  EnumProcessModules(GetCurrentProcess(), nullptr, 0, &bytes);
  std::vector<HMODULE> modules(bytes / sizeof(HMODULE));
  EnumProcessModules(GetCurrentProcess(), modules.data(), bytes, &bytes);
  std::vector<Path> files;
  std::wstring name(longest_path, 0);
  for (const HMODULE loaded : modules)
    files.emplace_back(name.substr(0, GetModuleFileNameW(loaded, name.data(), name.size())));
  return files;
}

std::from_chars_result read_double(const char* begin, const char* end, double& value) {
  return std::from_chars(begin, end, value);
}

// main's own arguments have been through the user's code page.
std::vector<std::string> arguments(int /*argc*/, char** /*argv*/) {
  int count = 0;
  const std::unique_ptr<wchar_t*[], decltype(&LocalFree)> wide(
      CommandLineToArgvW(GetCommandLineW(), &count), LocalFree);
  std::vector<std::string> words;
  for (int i = 1; i < count; ++i) words.push_back(utf8(wide[i]));
  return words;
}

void prepare_output() {
  for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  if (DWORD mode = 0; GetConsoleMode(handle_of(stderr), &mode) != 0)
    SetConsoleMode(handle_of(stderr), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  // The console belongs to the shell, which gets its code page back.
  static const UINT code_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  std::atexit([] { SetConsoleOutputCP(code_page); });
}

bool standard_error_is_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(stderr), &mode) != 0 &&
         (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

void on_interrupt(void (*tidy)()) {
  tidy_up = tidy;
  SetConsoleCtrlHandler(die_tidily, TRUE);
}

}  // namespace mercer::system
