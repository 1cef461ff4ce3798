// All that mercer asks of the operating system beyond the standard library. src/system has a file
// for each system, and one for what Linux and macOS share.
#pragma once

#include <atomic>
#include <charconv>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "mercer/system/path.h"

namespace mercer::system {

using std::size_t;

// Memory

/// The machine's, or less if the process has a limit.
size_t usable_memory();
/// Straight from the system, on huge pages where it has them. Null if there is no room.
void* allocate_pages(size_t bytes);
void free_pages(void* pages, size_t bytes);

// Processors and threads

/// A cluster's scheduler grants a job only some of the machine's cores.
size_t usable_cores();
/// Whether the system turns the AVX-512 registers on only at a thread's first use of them.
bool enables_avx512_lazily();
/// Only for Arm, whose programs cannot ask the processor.
bool arm_has_dot_products();
void sleep_while_equal(const std::atomic<unsigned>& value, unsigned old);
void wake_sleepers(std::atomic<unsigned>& value);
void call_in_forked_children(void (*handler)());

// Files. A failure gives null or false, and leaves its reason in errno.

constexpr int standard_output = 1;

enum class Access { read, append, create };
/// As bytes. `create` fails if the file exists. An open file can still be removed.
std::FILE* open(const Path& path, Access access);
/// Writes to a copy of the descriptor.
std::FILE* open_descriptor(int descriptor);
/// A private file in that folder, gone when it is closed.
std::FILE* open_scratch(const Path& folder);

/// The open descriptor that a path such as /dev/stdout or /dev/fd/3 stands for.
std::optional<int> named_descriptor(Path path);
/// Such as a pipe, /dev/null or NUL.
bool is_device(const Path& path);
bool may_write(const Path& path);
bool may_write(int descriptor);

/// 0 for a pipe or a device.
size_t size_of(std::FILE* file);
/// The first `bytes` bytes, which outlast the open file.
std::shared_ptr<const void> map(std::FILE* file, size_t bytes);
/// Takes what `map` gave out of the process's memory. It comes back when it is read.
void page_out(const void* mapping, size_t bytes);
/// Fills `place`. Threads may read one file at once.
bool read_at(std::FILE* file, size_t offset, std::span<char> place);
/// Waits until what has been flushed is on the disk.
bool sync(std::FILE* file);
/// An interrupt's handler may call it.
void remove_file(const Path::Native::value_type* name);

// The process

/// In UTF-8; empty if the variable is not set.
std::string environment(const char* variable);
/// Where the user's programs keep their caches; empty if there is no such place.
Path cache_folder();
/// The program and the libraries that it has loaded.
std::vector<Path> loaded_files();

/// std::from_chars, which Apple's library lacks for doubles.
std::from_chars_result read_double(const char* begin, const char* end, double& value);

// For a command's `main`

/// In UTF-8, without the program's name.
std::vector<std::string> arguments(int argc, char** argv);
/// Afterwards the standard streams pass bytes unchanged, a terminal shows them as UTF-8, and a
/// closed pipe or a limit on a file's size fails a write instead of ending the process.
void prepare_output();
bool standard_error_is_terminal();
/// Ctrl-C, a scheduler or a closed terminal will call `tidy`, and then end the process as usual.
void on_interrupt(void (*tidy)());

}  // namespace mercer::system
