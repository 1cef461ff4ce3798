#include "mercer/io/image_file.h"

#include "image_formats.h"
#include "mercer/core/parallel.h"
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

/// A folder's images are kept by the thousand, and small blocks come in small pages, which are slow
/// to get. So a thread cuts them from a slab, which lives while any of them does.
std::shared_ptr<uint8_t> cut_from_slab(size_t bytes) {
  constexpr size_t slab_size = 8UZ << 20;
  if (bytes > slab_size / 8 || slab_size * configured_threads() > memory_budget() / 64) {
    const auto own = std::make_shared<Buffer<uint8_t>>(bytes);
    return {own, own->data()};
  }
  thread_local std::weak_ptr<Buffer<uint8_t>> latest;
  thread_local size_t used = 0;
  auto slab = latest.lock();
  if (!slab || used + bytes > slab_size) {
    latest = slab = std::make_shared<Buffer<uint8_t>>(slab_size);
    used = 0;
  }
  return {slab, slab->data() + std::exchange(used, used + bytes)};
}

}  // namespace

ByteImage::ByteImage(Shape size) : shape(size), planes(cut_from_slab(size.size())) {}

bool is_image_name(const Path& path) {
  return is_one_of(ending_of(path), {".jpg", ".jpeg", ".jpe", ".jfif", ".jif", ".pjpeg", ".pjp",
                                     ".png", ".bmp", ".gif", ".pbm", ".pgm", ".ppm", ".pnm"});
}

bool is_image(std::string_view bytes, const Path& name) {
  return is_image_name(name) || bytes.starts_with(jpeg_signature) ||
         bytes.starts_with(png_signature);
}

Image in_floats(Decoded decoded) {
  const auto* compact = std::get_if<ByteImage>(&decoded);
  if (compact == nullptr) return std::get<Image>(std::move(decoded));
  Image image = Image::uninitialized(compact->shape);
  simd::routines().from_bytes(image.flat().data(), compact->planes.get(), image.flat().size());
  return image;
}

Decoded decode_compactly(std::string_view bytes, const std::string& name) {
  refuse_other_formats(bytes, name);
  Decoded stored = is_pnm(bytes) ? decode_pnm(bytes, name) : decode_with_stb(bytes, name);
  const size_t turn = exif_turn(bytes);
  const auto* plain = std::get_if<ByteImage>(&stored);
  if (plain != nullptr && plain->shape.channels % 2 != 0 && turn == 1) return stored;
  Image image = upright(on_plain_ground(in_floats(std::move(stored))), turn);
  ByteImage compact(image.shape());
  if (simd::routines().to_bytes(compact.planes.get(), image.flat().data(), image.flat().size()))
    return compact;
  return image;
}

Image decode_image(std::string_view bytes, const std::string& name) {
  return in_floats(decode_compactly(bytes, name));
}

}  // namespace mercer
