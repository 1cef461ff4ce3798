// Image files are decoded once, and kept as bytes while there is room.
#include <atomic>

#include "mercer/io/file.h"
#include "mercer/io/image_file.h"
#include "mercer/simd/simd.h"
#include "samples.h"

namespace mercer {
namespace {

class DecodedImages {
 public:
  DecodedImages(Path folder, std::vector<std::string> files)
      : folder_(std::move(folder)), files_(std::move(files)), slots_(files_.size()) {}

  Image operator[](size_t i) {
    Slot& slot = slots_[i];
    const std::lock_guard lock(slot.mutex);
    if (slot.shape.size() > 0) {
      Image image = Image::uninitialized(slot.shape);
      simd::routines().from_bytes(image.flat().data(), slot.bytes.data(), 1, slot.shape.size());
      return image;
    }
    const Path path = folder_ / files_[i];
    Image image = decode_image(InputFile(path).bytes(), path);
    const size_t size = image.shape().size();
    if (used_.fetch_add(size) + size > room_) return image;
    Buffer<uint8_t> bytes(size);
    if (simd::routines().to_bytes(bytes.data(), image.flat().data(), size)) {
      slot.bytes = std::move(bytes);
      slot.shape = image.shape();
    }
    return image;
  }

 private:
  struct Slot {
    std::mutex mutex;
    Shape shape;  ///< empty unless the image is kept
    Buffer<uint8_t> bytes;
  };

  Path folder_;
  std::vector<std::string> files_;
  std::vector<Slot> slots_;
  size_t room_ = std::min<size_t>(memory_budget() / 12, 1'500'000'000);
  std::atomic<size_t> used_ = 0;
};

}  // namespace

ImageSet decoded_images(const Path& folder, const std::vector<std::string>& files) {
  return {files.size(), [images = std::make_shared<DecodedImages>(folder, files)](size_t i) {
            return (*images)[i];
          }};
}

}  // namespace mercer
