// The decoders behind decode_image.
#pragma once

#include <variant>

#include "mercer/data/image.h"

namespace mercer {

constexpr std::string_view jpeg_signature = "\xff\xd8\xff", png_signature = "\x89PNG\r\n\x1a\n";

/// Planes of bytes, as most files have them. 255 stands for 1.
struct ByteImage {
  /// Uninitialised.
  explicit ByteImage(Shape size);

  Shape shape;
  std::shared_ptr<uint8_t> planes;
};

using Decoded = std::variant<Image, ByteImage>;

/// What decode_image gives, but as bytes if those hold it exactly.
Decoded decode_compactly(std::string_view bytes, const std::string& name);
Image in_floats(Decoded decoded);

/// JPEG, PNG, BMP or GIF. Of 2 or 4 channels, the last is the opacity.
Decoded decode_with_stb(std::string_view bytes, const std::string& name);

bool is_pnm(std::string_view bytes);
/// Netpbm's P1 to P6. stb reads only two of them, and misreads any depth but 8 bits.
Image decode_pnm(std::string_view bytes, const std::string& name);

/// The orientation in the EXIF data of a JPEG or PNG file, from 1 to 8. 1 is upright.
size_t exif_turn(std::string_view file);
Image upright(Image image, size_t turn);

}  // namespace mercer
