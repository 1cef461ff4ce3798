#include "mercer/data/image.h"

#include "mercer/linalg/product.h"

namespace mercer {
namespace {

Image mix_channels(Image image, const Matrix<float>& weights) {
  if (image.channels() == 1) return image;
  require(image.channels() == 3, "colour conversion needs 1 or 3 channels, not ", image.channels());
  const size_t area = image.shape().area();
  Image mixed = Image::uninitialized({image.height(), image.width(), weights.rows()});
  multiply(weights, View(image.flat().data(), 3, area),
           View(mixed.flat().data(), weights.rows(), area));
  return mixed;
}

}  // namespace

void require_supported(Shape shape, std::string_view source) {
  require(std::min({shape.height, shape.width, shape.channels}) > 0 &&
              std::max(shape.height, shape.width) <= longest_image_side &&
              shape.area() <= largest_image_area && shape.channels <= 16,
          source, ": an image of ", shape.name(), " is outside the limits: 1 to ",
          longest_image_side, " pixels a side, ", largest_image_area,
          " pixels in all, 1 to 16 channels");
}

ImageSet images_from_rows(Matrix<float> rows, Shape shape) {
  const auto pixels = std::make_shared<const Matrix<float>>(std::move(rows));
  return {pixels->rows(), [pixels, shape](size_t i) { return Image(shape, pixels->row(i)); }};
}

Matrix<float> flat_pixels(const Image& image) {
  return Matrix<float>(View(image.flat().data(), 1, image.flat().size()));
}

Matrix<float> interleaved_pixels(const Image& image) {
  return to_matrix(transposed(View(image.flat().data(), image.channels(), image.shape().area())));
}

Image from_interleaved(Shape shape, std::span<const float> pixels) {
  require(pixels.size() == shape.size(), pixels.size(), " values do not fill the image");
  Image image = Image::uninitialized(shape);
  copy(transposed(View(pixels.data(), shape.area(), shape.channels)),
       View(image.flat().data(), shape.channels, shape.area()));
  return image;
}

Image to_grey(Image image) { return mix_channels(std::move(image), {{0.299F, 0.587F, 0.114F}}); }

Image to_rgb(Image image) {
  if (image.channels() == 3) return image;
  require(image.channels() == 1, "colour conversion needs 1 or 3 channels, not ", image.channels());
  Image rgb({image.height(), image.width(), 3});
  for (size_t c = 0; c < 3; ++c) copy<float>(image.plane(0), rgb.plane(c));
  return rgb;
}

Image to_opponent(Image image) {
  const float a = 1 / std::sqrt(3.0F), b = 1 / std::sqrt(2.0F), c = 1 / std::sqrt(6.0F);
  return mix_channels(std::move(image), {{a, a, a}, {b, -b, 0}, {c, c, -2 * c}});
}

void saturate(Image& image, float factor) {
  std::vector<float> grey(image.shape().area());
  for (size_t c = 0; c < image.channels(); ++c)
    simd::add_scaled(grey, 1.0F / image.channels(), image.flat(c));
  simd::scale(image.flat(), factor);
  for (size_t c = 0; c < image.channels(); ++c) simd::add_scaled(image.flat(c), 1 - factor, grey);
}

Image in_colour(Image image, Colour colour) {
  if (colour == Colour::grey) return to_grey(std::move(image));
  if (colour == Colour::opponent) return to_opponent(std::move(image));
  return image;
}

}  // namespace mercer
