#include "image_formats.h"

namespace mercer {
namespace {

/// Cut short where the bytes end.
std::string_view slice(std::string_view bytes, size_t start, size_t count = SIZE_MAX) {
  return bytes.substr(std::min(start, bytes.size()), count);
}

size_t unsigned_at(std::string_view bytes, size_t start, size_t count, bool big_endian = true) {
  const std::string_view digits = slice(bytes, start, count);
  size_t value = 0;
  for (size_t k = 0; k < digits.size(); ++k)
    value = value << 8 | (digits[big_endian ? k : digits.size() - 1 - k] & 255);
  return value;
}

/// A JPEG's segments are FF, a marker and a length; EXIF's marker is E1, and DA starts the pixels.
std::string_view exif_of_jpeg(std::string_view file) {
  for (size_t at = 2; unsigned_at(file, at, 1) == 0xFF && unsigned_at(file, at + 1, 1) != 0xDA;) {
    const size_t marker = unsigned_at(file, at + 1, 1), length = unsigned_at(file, at + 2, 2);
    if (marker == 0xE1 && slice(file, at + 4, 4) == "Exif")
      return slice(slice(file, at + 2, length), 8);
    at += marker == 0xFF ? 1 : 2 + length;
  }
  return {};
}

/// A PNG's chunks are a length, a name, the content and a checksum.
std::string_view exif_of_png(std::string_view file) {
  for (size_t at = png_signature.size(); at < file.size(); at += 12 + unsigned_at(file, at, 4)) {
    if (slice(file, at + 4, 4) == "eXIf") return slice(file, at + 8, unsigned_at(file, at, 4));
  }
  return {};
}

/// Tag 0x112 in the first directory, whose entries have 12 bytes. 1 is upright.
size_t orientation(std::string_view exif) {
  const auto number = [&](size_t start, size_t count) {
    return unsigned_at(exif, start, count, exif.starts_with("MM"));
  };
  const size_t directory = number(4, 4);
  for (size_t k = 0; k < number(directory, 2); ++k) {
    if (number(directory + 2 + 12 * k, 2) == 0x112) return number(directory + 10 + 12 * k, 2);
  }
  return 1;
}

}  // namespace

size_t exif_turn(std::string_view file) {
  const size_t turn = file.starts_with(jpeg_signature)  ? orientation(exif_of_jpeg(file))
                      : file.starts_with(png_signature) ? orientation(exif_of_png(file))
                                                        : 1;
  return turn < 2 || turn > 8 ? 1 : turn;
}

Image upright(Image image, size_t turn) {
  if (turn == 1) return image;
  const bool swap_axes = turn >= 5, from_right = turn == 2 || turn == 3 || turn >= 7,
             from_bottom = turn == 3 || turn == 4 || turn == 6 || turn == 7;
  const auto [height, width, channels] = image.shape();
  Image turned(swap_axes ? Shape{width, height, channels} : image.shape());
  for (size_t c = 0; c < channels; ++c) {
    for (size_t y = 0; y < height; ++y) {
      for (size_t x = 0; x < width; ++x) {
        (swap_axes ? turned(c, x, y) : turned(c, y, x)) =
            image(c, from_bottom ? height - 1 - y : y, from_right ? width - 1 - x : x);
      }
    }
  }
  return turned;
}

}  // namespace mercer
