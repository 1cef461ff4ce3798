#include <regex>

#include "mercer/classifiers/confusion.h"
#include "mercer/data/whitening.h"
#include "recipes.h"

namespace mercer {
namespace {

class NamedRecipes : public testing::TestWithParam<std::string> {};

/// The figures' colours are random, so a recipe of colour alone gets a tint that tells the class.
Dataset generated(const std::string& recipe, size_t per_class, uint64_t seed) {
  Dataset data = synthetic_dataset(per_class, 4, seed);
  if (!recipe.ends_with("-colour")) return data;
  return Dataset(ImageSet(data.size(),
                          [data](size_t i) {
                            Image image = in_unit_range(std::get<ImageSet>(data.samples)[i]);
                            if (const size_t k = data.labels.classes[i]; k < 3)
                              simd::scale(image.flat(k), 0.6F, 0.4F);
                            return image;
                          }),
                 data.labels);
}

// Chance is 25%. Each floor leaves about nine points for the rounding of other processors.
TEST_P(NamedRecipes, ReachTheirFloorOnGeneratedImages) {
  const std::map<std::string, double> floors{{"best", 0.57},
                                             {"fast", 0.6},
                                             {"good", 0.57},
                                             {"good-linear", 0.57},
                                             {"kdes", 0.48},
                                             {"kdes-32", 0.39},
                                             {"kdes-colour", 0.53},
                                             {"kdes-gradient", 0.41},
                                             {"kdes-shape", 0.39},
                                             {"max", 0.57},
                                             {"report", 0.48},
                                             {"report-hog", 0.46},
                                             {"report-hog-fisher", 0.45},
                                             {"report-sift-fisher", 0.34},
                                             {"report-tuned", 0.66},
                                             {"scenes", 0.56},
                                             {"photos", 0.56},
                                             {"skdes", 0.43},
                                             {"skdes-32", 0.44},
                                             {"skdes-colour", 0.62},
                                             {"skdes-gradient", 0.41},
                                             {"skdes-shape", 0.37},
                                             {"table", 0.45},
                                             {"table-large", 0.45}};
  // Thirty-two pixels give too few descriptors for the vocabularies meant for photographs.
  std::string recipe = std::regex_replace(recipe_text(GetParam()), std::regex("k=1000, pyramid=4"),
                                          "k=50, pyramid=4");
  // Whole networks would take a minute.
  recipe = std::regex_replace(recipe, std::regex(R"(sckn\([^)]*\))"),
                              "sckn(filters=[16, 32], layers=2, epochs=20, batch=32)");
  if (GetParam().starts_with("table")) recipe = "hog | " + recipe;
  const Dataset unseen = generated(GetParam(), 50, 2);
  const Model model = trained(recipe, generated(GetParam(), 40, 1), false);
  EXPECT_GE(Confusion(unseen.labels, predicted(model, unseen).labels.classes).accuracy(),
            floors.at(GetParam()));
}

std::vector<std::string> recipe_names() {
  std::vector<std::string> names;
  for (const NamedRecipe& recipe : named_recipes()) names.emplace_back(recipe.name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Accuracy, NamedRecipes, testing::ValuesIn(recipe_names()));

}  // namespace
}  // namespace mercer
