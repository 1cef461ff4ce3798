// Writes generated images as the challenge's files, with Ytrue.csv for the test images.
#include <iostream>

#include "mercer/data/descriptor_set.h"
#include "mercer/data/synthetic.h"
#include "mercer/data/whitening.h"
#include "mercer/io/label_file.h"
#include "mercer/io/row_writer.h"

namespace {

using namespace mercer;

void write_set(const Path& images, const Path& labels, size_t count, uint64_t seed) {
  const LabelledImages made = synthetic_images(count, seed);
  RowWriter writer(images, {count, challenge_shape.size()});
  writer.write(collect_rows(made.images.map(whiten).map(flat_pixels)));
  writer.commit();
  write_file(labels, submission_text(row_ids(count), pick(made.labels.names, made.labels.classes)));
}

}  // namespace

int main(int argc, char** argv) try {
  require(argc == 2 || argc == 4, "usage: synthetic_data FOLDER [TRAINING_ROWS TEST_ROWS]");
  const Path folder = argv[1];
  std::filesystem::create_directories(folder);
  write_set(folder / "Xtr.csv", folder / "Ytr.csv", argc == 4 ? std::stoul(argv[2]) : 300, 1);
  write_set(folder / "Xte.csv", folder / "Ytrue.csv", argc == 4 ? std::stoul(argv[3]) : 2000, 2);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
