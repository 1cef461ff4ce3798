// A setting changed for one scope.
#pragma once

#include <utility>

namespace mercer {

template <class T>
class Override {
 public:
  Override(T& setting, T value)
      : setting_(setting), before_(std::exchange(setting, std::move(value))) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { setting_ = std::move(before_); }

 private:
  T& setting_;
  T before_;
};

}  // namespace mercer
