// Image files and folders of them, through stb.
#pragma once

#include "mercer/data/image.h"
#include "mercer/io/file.h"

namespace mercer {

/// JPEG, PNG, BMP, GIF or PNM, as 1 or 3 channels from 0 to 1. Transparency is dropped.
Image decode_image(std::string_view bytes, const std::string& name);

/// Values outside [0, 1] are clipped.
std::string encode_png(const Image& image);

struct ImageFolder {
  ImageSet images;                  ///< decoded on each request
  std::vector<std::string> files;   ///< relative to the folder, sorted
  std::vector<std::string> labels;  ///< each file's subfolder; empty if there are no subfolders
  size_t channels = 0;
  uint64_t digest = 0;
};

/// Passes over hidden files and other kinds of file, and names a damaged image. All images get
/// `channels` channels; 0 means 3 if any is in colour.
ImageFolder read_image_folder(const Path& folder, size_t channels = 0);

}  // namespace mercer
