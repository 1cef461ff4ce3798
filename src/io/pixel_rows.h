// Turning the rows of a table into images.
#pragma once

#include "mercer/io/dataset.h"

namespace mercer {

/// Leaves the rows planar. With `detect` they are taken as planar, and refused if they plainly
/// are not.
void make_planar(Matrix<float>& rows, Shape shape, PixelLayout layout, const std::string& name);

/// Divides by 255 if the values are bytes.
void scale_bytes(Matrix<float>& rows, bool known_bytes);

}  // namespace mercer
