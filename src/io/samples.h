// Making the samples of a Dataset from rows of numbers or from images.
#pragma once

#include "mercer/io/dataset.h"

namespace mercer {

/// Vectors, or with `descriptor_length` the descriptors of each sample end to end.
Dataset from_rows(const SharedMatrix& rows, size_t descriptor_length = 0);

/// Images as a file stores them in rows. `unsigned_bits` is 8 if its type shows them to be bytes.
Dataset from_pixels(const SharedMatrix& rows, Shape shape, PixelLayout layout, size_t unsigned_bits,
                    const std::string& name, const std::optional<InputProfile>& training);

/// Images whose pixels are yet to be scaled. `shape` is as for from_images.
Dataset from_stored(const ImageSet& stored, Shape shape, size_t unsigned_bits,
                    const std::optional<InputProfile>& training);

/// Gives all images the shape's channels; 0 means 3 if any is in colour. The shape has a height and
/// a width if all images are known to have them.
Dataset from_images(const ImageSet& images, Shape shape);

/// The images in files, which are named from `folder`.
ImageSet decoded_images(const Path& folder, const std::vector<std::string>& files);

}  // namespace mercer
