// Making the samples of a Dataset from rows of numbers or from images.
#pragma once

#include "mercer/io/dataset.h"

namespace mercer {

/// The same for two images of a set just if they are identical.
struct Fingerprint {
  Shape shape;
  uint64_t digest = 0;
};

Fingerprint fingerprint_of(const Image& image);

/// Images, and their fingerprints, to which there may be a quicker way than through their floats.
struct KnownImages {
  ImageSet images;
  LazySet<Fingerprint> fingerprints = images.map(fingerprint_of);
};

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
Dataset from_images(const KnownImages& known, Shape shape);

/// The images in files, which are named from `folder`.
KnownImages decoded_images(const Path& folder, const std::vector<std::string>& files);

}  // namespace mercer
