#include "targets.h"

#include "mercer/io/label_file.h"
#include "mercer/io/npy.h"
#include "mercer/linalg/rows.h"
#include "mercer/pipeline/grid.h"
#include "mercer/pipeline/model.h"

namespace mercer {
namespace {

void insist(bool holds, const char* fault) {
  if (!holds) throw std::logic_error(fault);
}

template <class Action>
bool accepted(Action action) {
  try {
    action();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// CSV, LIBSVM and .npy are told apart by their content, so one target reaches all three.
bool read_any(std::string_view bytes) {
  const bool as_labels = accepted([&] {
    const LabelFile file = parse_labels(Csv(bytes, "y"));
    insist(file.ids.size() == file.labels.size(), "Ids and labels differ in number");
  });
  return accepted([&] {
           const Dataset data = parse_dataset(bytes, "x");
           const auto* vectors = std::get_if<SharedMatrix>(&data.samples);
           insist(data.size() > 0 && (vectors == nullptr ||
                                      ((*vectors)->rows() == data.size() && all_finite(**vectors))),
                  "an unsound data set was accepted");
         }) ||
         as_labels;
}

std::vector<std::string> reader_seeds() {
  return {"1.5,-2,3e-3,\n4,5.25,6,\n",
          "Title\n\"\";\"a\";\"b\"\r\n\"1\";1,5;2\r\n\"2\";3;4\r\n",
          "Id,Prediction\n2,cat\n1,\"a,b\"\n",
          "1 1:0.5 3:2\n-1 2:1e3\n",
          npy_header({2, 3}) + std::string(24, 'A'),
          npy_header({1, 2, 1, 3}) + std::string(24, '>')};
}

bool read_recipe(std::string_view bytes) {
  return accepted([&] {
    const Grid grid(bytes);
    const Chain chain(parse_recipe(grid.recipe(grid.size() - 1)));
    insist(accepted([&] {
             insist(Chain(parse_recipe(chain.text())).full_text() == chain.full_text(),
                    "a printed recipe means something else");
           }),
           "a printed recipe is refused");
  });
}

std::vector<std::string> recipe_seeds() {
  return {
      "hog(cell={4,8}, signed=true) | {gaussian(sigma=auto), linear} | svm(weights=[1, 2.5]) # "
      "comment",
      "vote(report-hog, mirror(dsift | pca | fisher(k=4)) | softmax, rule=mean)",
      "sum(pixels | linear, concat(hog, sift | bow) | chi2) | ridge"};
}

Dataset small_images() {
  Matrix<float> pixels(6, 64);
  Random random(1);
  for (float& value : pixels.flat()) value = static_cast<float>(random.uniform());
  return Dataset(images_from_rows(pixels, {8, 8, 1}), Labels(Indices{0, 1, 2, 0, 1, 2}));
}

/// The bytes are a model file's content. They get a right checksum, or nothing would reach the
/// parser.
bool read_model(std::string_view bytes) {
  static const Dataset data = small_images();
  std::string file;
  write_archive([&](std::string_view part) { file += part; },
                [&](Archive& archive) {
                  for (char byte : bytes) archive(byte);
                });
  return accepted([&] {
    Context context;
    insist(Model::parse(file, "m").predict(data, context).labels.size() == data.size(),
           "rows were lost");
  });
}

std::vector<std::string> model_seeds() {
  std::vector<std::string> seeds;
  for (const char* recipe : {"hog(cell=4, bins=2) | standardize | gaussian | svm",
                             "hog(cell=2, bins=2) | pca(components=2) | fisher(k=2) | softmax",
                             "vote(ckn(size=2, k=2) | emk(k=2) | linear | ridge, sum(pixels | "
                             "fourier(components=2) | linear) | kpca | linear | svm)"}) {
    Context context;
    const std::string file = Model::train(recipe, small_images(), context).bytes();
    seeds.push_back(file.substr(12, file.size() - 20));
  }
  return seeds;
}

}  // namespace

const std::vector<FuzzTarget>& fuzz_targets() {
  static const std::vector<FuzzTarget> all{{"readers", read_any, reader_seeds},
                                           {"recipe", read_recipe, recipe_seeds},
                                           {"model", read_model, model_seeds}};
  return all;
}

}  // namespace mercer
