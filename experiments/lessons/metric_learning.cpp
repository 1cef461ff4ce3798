// Lesson 8: PCA keeps the directions that vary; a learned metric keeps those that tell classes
// apart.
#include "lessons.h"
#include "mercer/projection/skdes.h"

void mercer::lessons::metric_learning(const Path& folder) {
  constexpr size_t count = 200, dimension = 10;
  Random random(1);
  Matrix<float> x(count, dimension);
  Indices classes(count);
  for (size_t i = 0; i < count; ++i) {
    classes[i] = i % 4;
    for (size_t j = 0; j < dimension; ++j) {  // Two quiet coordinates hold the class.
      x(i, j) = static_cast<float>(j < 2 ? (classes[i] >> j & 1) + 0.15 * random.normal()
                                         : random.normal());
    }
  }
  const Labels labels(classes);
  Series objective;
  const Progress progress{.on_iteration = [&](const Iteration& at) {
    objective.x.push_back(at.number);
    objective.y.push_back(at.value);
    if (at.number % 10 == 0)
      std::cout << "iteration " << at.number << ": " << at.value << ", " << at.detail << '\n';
  }};
  const Projection learned =
                       fit_skdes(x, dimension, labels, {.step = 4, .iterations = 60}, progress),
                   pca = fit_pca(x, {.count = {.components = 2}});
  write_file(
      folder / "metric-learning.svg",
      side_by_side({Plot{"PCA", "component 1", "component 2", dots_by_class(pca(x), labels)}.svg(),
                    Plot{"The learned metric", "direction 1", "direction 2",
                         dots_by_class(learned(x), labels)}
                        .svg(),
                    Plot{"RDA", "iteration", "objective", {objective}}.svg()},
                   3));
}
