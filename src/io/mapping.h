// Keeps the pages of a large mapped file from piling up in the process's memory as it is read.
#pragma once

#include <cstdio>
#include <memory>

namespace mercer {

/// As system::map.
std::shared_ptr<const void> map_input(std::FILE* file, std::size_t bytes);

/// A reader that goes through all its input says how far it gets. Threads may call it at once.
void count_as_read(std::size_t bytes);

}  // namespace mercer
