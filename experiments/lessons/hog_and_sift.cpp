// Lesson 5: turn an image, and HOG changes while SIFT's keypoints turn with it.
#include "lessons.h"
#include "mercer/data/geometry.h"
#include "mercer/data/synthetic.h"
#include "mercer/io/image_file.h"
#include "mercer/report/pictures.h"

void mercer::lessons::hog_and_sift(const Path& folder) {
  const Image original =
      resize(resize(to_grey(synthetic_images(30, 1).images[25]), 20, 20), 64, 64);
  std::vector<SheetRow> rows{{"image"}, {"HOG"}, {"SIFT"}};
  for (const double degrees : {0, 30, 60, 90}) {
    const Image image = seen_from(original, {.degrees = degrees});
    const SiftFeatures found = sift(image, {.keypoints = 8});
    rows[0].pictures.push_back(thumbnail(image, 192));
    rows[1].pictures.push_back(hog_glyphs(image, {}, 192));
    rows[2].pictures.push_back(
        with_keypoints(rows[0].pictures.back(), image.width(), found.keypoints));
    std::cout << degrees << " degrees: the strongest keypoint points at "
              << fixed(360 * found.keypoints.at(0).turns, 0) << '\n';
  }
  write_file(folder / "hog-and-sift.png", encode_png(contact_sheet(rows)));
}
