// A stage's options, each declared once and bound to the field that holds it. The parser, the help
// text and the model file all read this list.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "mercer/core/error.h"

namespace mercer {

/// Both ends are allowed.
struct Range {
  double low, high;
};
constexpr Range positive{1e-30, 1e30}, non_negative{0, 1e30}, any_number{-1e30, 1e30},
    fraction{0, 1};

struct Option {
  std::string name, help;
  std::string values;                         ///< those allowed, in words
  std::function<bool(std::string_view)> set;  ///< false if the value is not allowed
  std::function<std::string()> get;
};

class Options {
 public:
  void operator()(std::string name, size_t& field, Range range, std::string help);
  void operator()(std::string name, double& field, Range range, std::string help);
  /// Empty is written `auto`.
  void operator()(std::string name, std::optional<double>& field, Range range, std::string help);
  /// Written [1, 2, 3].
  void operator()(std::string name, std::vector<double>& field, Range range, std::string help);
  void operator()(std::string name, bool& field, std::string help);

  /// `words` name the values 0, 1, ... of the enumeration.
  template <class Enum>
  void choice(std::string name, Enum& field, const std::vector<std::string>& words,
              std::string help) {
    const auto set = [&field, words](std::string_view word) {
      const auto found = std::find(words.begin(), words.end(), word);
      if (found != words.end()) field = static_cast<Enum>(found - words.begin());
      return found != words.end();
    };
    all.push_back({std::move(name), std::move(help), join(words, ", "), set,
                   [&field, words] { return words[static_cast<size_t>(field)]; }});
  }

  std::vector<Option> all;
};

}  // namespace mercer
