// NumPy's .npy format.
#pragma once

#include "mercer/core/random.h"
#include "mercer/linalg/matrix.h"

namespace mercer {

struct Array {
  Indices shape;
  Matrix<float> values;     ///< a row per index of the first axis, the rest in C order
  bool from_bytes = false;  ///< stored as uint8
};

bool is_npy(std::string_view bytes);

/// Little-endian float32, float64, uint8, int32 or int64, in C or Fortran order, of 1 to 4 axes.
Array read_npy(std::string_view bytes, const std::string& name);

/// What precedes the values of a float32 array in C order.
std::string npy_header(const Indices& shape);

}  // namespace mercer
