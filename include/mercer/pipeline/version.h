// Which build this is.
#pragma once

#include <string_view>

namespace mercer {

std::string_view version();
/// A hash of the source and the compiler.
std::string_view source_fingerprint();

}  // namespace mercer
