// Images: planes of floats, one per channel.
#pragma once

#include "mercer/data/lazy_set.h"
#include "mercer/linalg/matrix.h"

namespace mercer {

struct Shape {
  size_t height = 0, width = 0, channels = 0;

  [[nodiscard]] size_t area() const { return height * width; }
  [[nodiscard]] size_t size() const { return area() * channels; }
  [[nodiscard]] std::string name() const { return text(height, 'x', width, 'x', channels); }
  bool operator==(const Shape&) const = default;
  void fields(auto& archive) { archive(height, width, channels); }
};

constexpr Shape challenge_shape{32, 32, 3};
constexpr size_t longest_image_side = 16384;
constexpr size_t largest_image_area = 1UZ << 26;

/// Refuses an empty image and one past the limits above.
void require_supported(Shape shape, std::string_view source);

/// Ordinary pixels lie in [0, 1]; whitened ones are signed.
class Image {  // NOLINT(bugprone-exception-escape): copying may throw, and is not noexcept
 public:
  Image() = default;
  explicit Image(Shape shape)
      : shape_(shape), pixels_(shape.channels * shape.height, shape.width) {}
  Image(Shape shape, std::span<const float> planar) : Image(uninitialized(shape)) {
    require(planar.size() == shape.size(), planar.size(), " values do not fill the image");
    std::copy(planar.begin(), planar.end(), pixels_.data());
  }
  /// For a caller that writes every pixel.
  static Image uninitialized(Shape shape) {
    Image image;
    image.shape_ = shape;
    image.pixels_ = Matrix<float>::uninitialized(shape.channels * shape.height, shape.width);
    return image;
  }

  [[nodiscard]] Shape shape() const { return shape_; }
  [[nodiscard]] size_t height() const { return shape_.height; }
  [[nodiscard]] size_t width() const { return shape_.width; }
  [[nodiscard]] size_t channels() const { return shape_.channels; }

  float& operator()(size_t channel, size_t y, size_t x) {
    return pixels_(channel * height() + y, x);
  }
  float operator()(size_t channel, size_t y, size_t x) const {
    return pixels_(channel * height() + y, x);
  }
  View<float> plane(size_t channel) {
    return pixels_.block(channel * height(), 0, height(), width());
  }
  [[nodiscard]] ConstView<float> plane(size_t channel) const {
    return pixels_.block(channel * height(), 0, height(), width());
  }
  /// Plane after plane, each row by row.
  std::span<float> flat() { return pixels_.flat(); }
  [[nodiscard]] std::span<const float> flat() const { return pixels_.flat(); }
  std::span<float> flat(size_t channel) {
    return flat().subspan(channel * shape_.area(), shape_.area());
  }
  [[nodiscard]] std::span<const float> flat(size_t channel) const {
    return flat().subspan(channel * shape_.area(), shape_.area());
  }

  bool operator==(const Image&) const = default;

 private:
  Shape shape_;
  Matrix<float> pixels_;
};

using ImageSet = LazySet<Image>;

/// One image per row of planar pixels.
ImageSet images_from_rows(Matrix<float> rows, Shape shape);

/// The pixels as one row, plane after plane.
Matrix<float> flat_pixels(const Image& image);
/// A row per pixel and a column per channel, as NumPy's height x width x channels arrays have them.
Matrix<float> interleaved_pixels(const Image& image);
Image from_interleaved(Shape shape, std::span<const float> pixels);

/// Luminance, with the weights of ITU-R BT.601.
Image to_grey(Image image);
/// Three channels; grey is repeated.
Image to_rgb(Image image);
/// (R + G + B) / sqrt 3, (R - G) / sqrt 2 and (R + G - 2B) / sqrt 6. Grey stays grey.
Image to_opponent(Image image);
/// Multiplies each pixel's distance from the mean of its channels.
void saturate(Image& image, float factor);

enum class Colour { grey, rgb, opponent };
/// Converts a colour image. Grey stays grey.
Image in_colour(Image image, Colour colour);

}  // namespace mercer
