// Lesson 3: accuracy on the training rows rewards memorising; cross-validation does not.
#include "lessons.h"
#include "mercer/pipeline/cross_validation.h"

void mercer::lessons::multiclass(const Path& folder) {
  const Points points = rings(240, 4, 0.3);
  const Dataset data(points.x, points.labels);
  Context context;
  const auto classifier = [&](const std::string& recipe) {
    return [&, model = Model::train(recipe, data, context)](const Matrix<float>& x) {
      return model.predict(Dataset(x), context).labels.classes;
    };
  };
  Series seen{"training"}, unseen{"held out"};
  for (int power = -4; power <= 4; ++power) {
    const std::string recipe = text("gaussian(sigma=", std::exp2(power), ") | svm(c=10)");
    seen.x.push_back(power);
    seen.y.push_back(100 * Confusion(data.labels, classifier(recipe)(points.x)).accuracy());
    unseen.y.push_back(
        100 *
        cross_validate(recipe, data, stratified_folds(data.labels, 5, 0), context).accuracy().mean);
    std::cout << recipe << ": " << fixed(seen.y.back(), 1) << "% in training, "
              << fixed(unseen.y.back(), 1) << "% held out\n";
  }
  unseen.x = seen.x;
  const Plot map{"One versus one, sigma 2",
                 "x1",
                 "x2",
                 dots_by_class(points.x, points.labels),
                 false,
                 regions(classifier("gaussian(sigma=2) | svm(c=10)"))};
  write_file(
      folder / "multiclass.svg",
      side_by_side({map.svg(),
                    Plot{"Choosing the width", "log2 sigma", "accuracy (%)", {seen, unseen}}.svg()},
                   2));
}
