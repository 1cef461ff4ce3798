// Image files are decoded once, and kept as bytes while there is room.
#include "image_formats.h"
#include "mercer/core/hash.h"
#include "mercer/io/file.h"
#include "samples.h"

namespace mercer {
namespace {

using SharedDecoded = std::shared_ptr<const Decoded>;

size_t bytes_to_keep(const SharedDecoded& image) {
  const auto* compact = std::get_if<ByteImage>(image.get());
  return compact != nullptr ? compact->shape.size() : SIZE_MAX;
}

Fingerprint fingerprint_of_decoded(const SharedDecoded& image) {
  const auto* compact = std::get_if<ByteImage>(image.get());
  if (compact == nullptr) return fingerprint_of(std::get<Image>(*image));
  return {compact->shape,
          hash_of(bytes_of(std::span(compact->planes.get(), compact->shape.size())))};
}

}  // namespace

KnownImages decoded_images(const Path& folder, const std::vector<std::string>& files) {
  const auto decode = [folder, files](size_t i) {
    const Path path = folder / files[i];
    return std::make_shared<const Decoded>(decode_compactly(InputFile(path).bytes(), path));
  };
  const auto decoded =
      LazySet<SharedDecoded>(files.size(), decode)
          .kept(std::min<size_t>(memory_budget() / 12, 1'500'000'000), bytes_to_keep);
  return {decoded.map([](const SharedDecoded& image) { return in_floats(*image); }),
          decoded.map(fingerprint_of_decoded)};
}

}  // namespace mercer
