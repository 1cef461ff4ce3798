// Working memory that is used again and again, since fresh pages cost more than filling them.
#pragma once

#include "mercer/linalg/matrix.h"

namespace mercer {

class Scratch {
 public:
  /// An uninitialised matrix, valid until the next call.
  View<float> view(size_t rows, size_t cols) {
    if (rows * cols > room_.flat().size()) {
      room_ = {};  // first, so that the budget need not hold both
      room_ = Matrix<float>::uninitialized(rows, cols);
    }
    return {room_.data(), rows, cols};
  }

 private:
  Matrix<float> room_;
};

}  // namespace mercer
