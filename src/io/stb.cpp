// All use of stb. Its functions are private to this file, so a program may bring its own stb.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STBI_ONLY_BMP
#define STBI_ONLY_GIF
#define STBI_NO_STDIO
#include <stb_image.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

#include <climits>

#include "image_formats.h"
#include "mercer/io/image_file.h"

namespace mercer {
namespace {

/// Feeds stb, which takes zeros for whatever a truncated file lacks, and notices when it does.
struct Feed {
  std::string_view unread;
  bool ran_out = false;

  static int read(void* self, char* into, int wanted) {
    Feed& feed = *static_cast<Feed*>(self);
    const size_t count = feed.unread.copy(into, wanted);
    feed.unread.remove_prefix(count);
    feed.ran_out = feed.ran_out || (count == 0 && wanted > 0);
    return static_cast<int>(count);
  }
  static void skip(void* self, int count) {
    std::string_view& unread = static_cast<Feed*>(self)->unread;
    unread.remove_prefix(std::min<size_t>(count, unread.size()));
  }
  static int is_empty(void* self) { return static_cast<Feed*>(self)->unread.empty() ? 1 : 0; }
};

// With a constant stride, the compiler vectorises it.
void split_padded(const uint8_t* pixels, size_t count, uint8_t* __restrict red,
                  uint8_t* __restrict green, uint8_t* __restrict blue) {
  for (size_t i = 0; i < count; ++i) {
    red[i] = pixels[4 * i];
    green[i] = pixels[4 * i + 1];
    blue[i] = pixels[4 * i + 2];
  }
}

ByteImage in_planes(const uint8_t* pixels, Shape shape, bool padded) {
  ByteImage image(shape);
  const size_t area = shape.area();
  uint8_t* const planes = image.planes.get();
  if (padded) split_padded(pixels, area, planes, planes + area, planes + 2 * area);
  for (size_t c = 0; !padded && c < shape.channels; ++c) {
    for (size_t i = 0; i < area; ++i) planes[c * area + i] = pixels[i * shape.channels + c];
  }
  return image;
}

Image in_planes(const uint16_t* pixels, Shape shape, bool /*padded*/) {
  Image image = Image::uninitialized(shape);
  for (size_t i = 0; i < shape.size(); ++i)
    image.flat(i % shape.channels)[i / shape.channels] = pixels[i] / 65535.0F;
  return image;
}

template <class Sample>
Decoded load(Sample* (*loader)(const stbi_io_callbacks*, void*, int*, int*, int*, int),
             std::string_view bytes, const std::string& name, bool padded = false) {
  static constexpr stbi_io_callbacks callbacks{Feed::read, Feed::skip, Feed::is_empty};
  Feed feed{bytes};
  int width = 0, height = 0, stored = 0;
  const std::unique_ptr<Sample, void (*)(void*)> samples(
      loader(&callbacks, &feed, &width, &height, &stored, padded ? 4 : 0), stbi_image_free);
  require(samples != nullptr && !feed.ran_out, name, " is a damaged or truncated image");
  return in_planes(
      samples.get(),
      {static_cast<size_t>(height), static_cast<size_t>(width), static_cast<size_t>(stored)},
      padded);
}

/// stb reads no compressed BMP, and misreads the palette after OS/2's 12-byte header.
bool is_unusual_bmp(std::string_view bytes) {
  if (!bytes.starts_with("BM") || bytes.size() < 34) return false;
  return bytes[14] == 12 ? bytes[24] != 24 : bytes[30] != 0 && bytes[30] != 3;
}

}  // namespace

Decoded decode_with_stb(std::string_view bytes, const std::string& name) {
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto length = static_cast<int>(std::min<size_t>(bytes.size(), INT_MAX));
  require(!is_unusual_bmp(bytes), name, " is a compressed or OS/2 BMP image; convert it to PNG");
  int width = 0, height = 0, stored = 0;
  require(stbi_info_from_memory(data, length, &width, &height, &stored) != 0, name,
          " is damaged, or is not a JPEG, PNG, BMP, GIF or PNM image");
  const Shape shape{static_cast<size_t>(std::abs(int64_t{height})), static_cast<size_t>(width),
                    stored < 3 ? 1U : 3U};
  require_supported(shape, name);
  require(shape.area() / 10'000 <= bytes.size(), name, " is damaged: it is too short for ",
          shape.name());
  // stb converts a JPEG's colours with vector instructions only into pixels of four bytes.
  const bool padded = bytes.starts_with(jpeg_signature) && stored == 3;
  return stbi_is_16_bit_from_memory(data, length) != 0
             ? load(stbi_load_16_from_callbacks, bytes, name)
             : load(stbi_load_from_callbacks, bytes, name, padded);
}

std::string encode_png(const Image& image) {
  const size_t channels = image.channels();
  std::vector<uint8_t> pixels(image.shape().size());
  for (size_t i = 0; i < pixels.size(); ++i)
    pixels[i] = std::lround(255 * std::clamp(image.flat(i % channels)[i / channels], 0.0F, 1.0F));
  std::string png;
  const auto append = [](void* out, void* bytes, int size) {
    static_cast<std::string*>(out)->append(static_cast<char*>(bytes), size);
  };
  if (stbi_write_png_to_func(append, &png, static_cast<int>(image.width()),
                             static_cast<int>(image.height()), static_cast<int>(channels),
                             pixels.data(), 0) == 0)
    throw std::bad_alloc();
  return png;
}

}  // namespace mercer
