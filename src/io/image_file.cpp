#include "mercer/io/image_file.h"

#include <stb_image.h>
#include <stb_image_write.h>

#include <climits>
#include <cmath>
#include <set>

#include "mercer/core/hash.h"
#include "mercer/core/parallel.h"

namespace mercer {
namespace {

namespace fs = std::filesystem;

bool is_hidden(const Path& path) {
  const std::string name = path.filename();
  return name.starts_with('.') || name == "__MACOSX";
}

bool is_image_name(const Path& path) {
  // The last four are listed to be refused by name rather than left out in silence.
  static const std::set<std::string> endings{".jpg", ".jpeg", ".png", ".bmp",  ".gif",  ".pgm",
                                             ".ppm", ".pnm",  ".tif", ".tiff", ".webp", ".heic"};
  return endings.contains(lowercase(path.extension().string()));
}

std::vector<std::string> list_images(const Path& folder) {
  std::vector<std::string> files;
  for (fs::recursive_directory_iterator
           entry(folder, fs::directory_options::follow_directory_symlink),
       end;
       entry != end; ++entry) {
    if (is_hidden(*entry) || entry.depth() > 8) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory() && is_image_name(*entry)) {
      files.push_back(entry->path().lexically_relative(folder));
    }
  }
  require(!files.empty(), folder.string(), " holds no images");
  std::ranges::sort(files);
  return files;
}

}  // namespace

Image decode_image(std::string_view bytes, const std::string& name) {
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto length = static_cast<int>(std::min<size_t>(bytes.size(), INT_MAX));
  int width = 0, height = 0, stored = 0;
  require(stbi_info_from_memory(data, length, &width, &height, &stored) != 0, name,
          " is damaged, or is not a JPEG, PNG, BMP, GIF or PNM image");
  const Shape shape{static_cast<size_t>(std::abs(height)), static_cast<size_t>(width),
                    stored < 3 ? 1U : 3U};
  require_supported(shape, name);
  require(shape.area() / 10'000 <= bytes.size(), name, " is damaged: it is too short for ",
          shape.name());
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(data, length, &width, &height, &stored,
                            static_cast<int>(shape.channels)),
      stbi_image_free);
  require(pixels != nullptr, name, " is a damaged or truncated image");
  Image image(shape);
  for (size_t c = 0; c < shape.channels; ++c) {
    const std::span<float> plane = image.flat(c);
    for (size_t i = 0; i < plane.size(); ++i)
      plane[i] = pixels.get()[i * shape.channels + c] / 255.0F;
  }
  return image;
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

ImageFolder read_image_folder(const Path& folder, size_t channels) {
  ImageFolder result{.files = list_images(folder)};
  const auto in_subfolder = [](const std::string& file) {
    return file.find('/') != std::string::npos;
  };
  if (std::ranges::any_of(result.files, in_subfolder)) {
    for (const std::string& file : result.files) {
      require(in_subfolder(file), (folder / file).string(),
              " has no class: move it into a subfolder, like the other images");
      result.labels.push_back(file.substr(0, file.find('/')));
    }
  }

  std::vector<uint64_t> digests(result.files.size());
  Indices found_channels(result.files.size());
  parallel_for(result.files.size(), [&](size_t i) {
    const InputFile file(folder / result.files[i]);
    found_channels[i] = decode_image(file.bytes(), folder / result.files[i]).channels();
    digests[i] = hash_of(file.bytes());
  });
  result.channels = channels != 0 ? channels : std::ranges::max(found_channels);
  result.digest = hash_of(bytes_of(std::span(digests))) + result.channels;
  result.images = {
      result.files.size(), [folder, files = result.files, grey = result.channels == 1](size_t i) {
        Image image = decode_image(InputFile(folder / files[i]).bytes(), folder / files[i]);
        return grey ? to_grey(std::move(image)) : to_rgb(std::move(image));
      }};
  return result;
}

}  // namespace mercer
