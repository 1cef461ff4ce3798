#include "mercer/io/image_file.h"

#include "image_formats.h"
#include "mercer/simd/simd.h"
#include "other_formats.h"

namespace mercer {
namespace {

/// The last of 2 or 4 channels is the opacity.
Image on_plain_ground(Image image) {
  if (image.channels() % 2 != 0) return image;
  Image flattened({image.height(), image.width(), image.channels() - 1});
  const std::span<const float> opacity = image.flat(flattened.channels());
  const auto lay_on = [&](float ground) {
    for (size_t c = 0; c < flattened.channels(); ++c) {
      std::ranges::transform(
          image.flat(c), opacity, flattened.flat(c).data(),
          [&](float ink, float cover) { return ink + (1 - cover) * (ground - ink); });
    }
  };
  lay_on(1);
  // White ink would vanish. A picture with no ink at all is a blank page.
  if (std::ranges::min(flattened.flat()) > 0.99F && std::ranges::max(opacity) > 0) lay_on(0);
  return flattened;
}

}  // namespace

bool is_image_name(const Path& path) {
  return is_one_of(ending_of(path), {".jpg", ".jpeg", ".jpe", ".jfif", ".jif", ".pjpeg", ".pjp",
                                     ".png", ".bmp", ".gif", ".pbm", ".pgm", ".ppm", ".pnm"});
}

bool is_image(std::string_view bytes, const Path& name) {
  return is_image_name(name) || bytes.starts_with(jpeg_signature) ||
         bytes.starts_with(png_signature);
}

Image in_floats(const Decoded& decoded) {
  const auto* compact = std::get_if<ByteImage>(&decoded);
  if (compact == nullptr) return std::get<Image>(decoded);
  Image image = Image::uninitialized(compact->shape);
  simd::routines().from_bytes(image.flat().data(), compact->planes.data(), image.flat().size());
  return image;
}

Decoded decode_compactly(std::string_view bytes, const std::string& name) {
  refuse_other_formats(bytes, name);
  Decoded stored = is_pnm(bytes) ? decode_pnm(bytes, name) : decode_with_stb(bytes, name);
  const size_t turn = exif_turn(bytes);
  const auto* plain = std::get_if<ByteImage>(&stored);
  if (plain != nullptr && plain->shape.channels % 2 != 0 && turn == 1) return stored;
  Image image = upright(on_plain_ground(in_floats(std::exchange(stored, {}))), turn);
  ByteImage compact{image.shape()};
  if (simd::routines().to_bytes(compact.planes.data(), image.flat().data(), image.flat().size()))
    return compact;
  return image;
}

Image decode_image(std::string_view bytes, const std::string& name) {
  return in_floats(decode_compactly(bytes, name));
}

}  // namespace mercer
