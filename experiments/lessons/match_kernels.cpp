// Lesson 7: a histogram's bins make similarity jump as an edge turns; a match kernel's is smooth.
#include <numbers>

#include "lessons.h"
#include "mercer/descriptors/hog.h"
#include "mercer/descriptors/kernel_descriptors.h"

void mercer::lessons::match_kernels(const Path& folder) {
  const auto edge = [](double degrees) {
    const double angle = degrees * std::numbers::pi / 180;
    Image image({48, 48, 1});
    for (size_t y = 0; y < 48; ++y) {
      for (size_t x = 0; x < 48; ++x)
        image(0, y, x) = static_cast<float>(
            0.5 +
            0.4 * std::tanh(((x - 23.5) * std::cos(angle) + (y - 23.5) * std::sin(angle)) / 3));
    }
    return image;
  };
  // The likeness of the central patch to itself ten degrees further on.
  const auto likeness = [&](const std::string& name, const auto& describe) {
    Series series{name};
    for (int degrees = 0; degrees <= 180; degrees += 2) {
      const Matrix<float> a = describe(edge(degrees)).values,
                          b = describe(edge(degrees + 10)).values;
      series.x.push_back(degrees);
      series.y.push_back(simd::dot(a.row(4), b.row(4)) / simd::norm(a.row(4)) /
                         simd::norm(b.row(4)));
    }
    std::cout << name << ": from " << std::ranges::min(series.y) << " to "
              << std::ranges::max(series.y) << '\n';
    return series;
  };
  const Series histogram = likeness("histogram", [](const Image& image) {
    return hog(image, {.step = 16, .bins = 8, .is_signed = true});
  });
  const Series kernel =
      likeness("kdes", KernelDescriptors({.step = 16, .components = 400, .exact = true}));
  write_file(folder / "match-kernels.svg",
             side_by_side({Plot{"An edge against itself, 10 degrees on",
                                "direction (degrees)",
                                "cosine",
                                {histogram, kernel}}
                               .svg()},
                          1));
}
