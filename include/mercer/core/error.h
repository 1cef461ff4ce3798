// Errors. Arguments are checked in release builds too.
#pragma once

#include <stdexcept>

#include "mercer/core/text.h"

namespace mercer {

/// The caller's data or settings are at fault; the message says how to mend them.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class... Parts>
[[noreturn]] [[gnu::cold]] void refuse(const Parts&... message) {
  throw InputError(text(message...));
}

template <class... Parts>
void require(bool condition, const Parts&... message) {
  if (!condition) refuse(message...);
}

}  // namespace mercer
