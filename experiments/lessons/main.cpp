#include <numbers>

#include "lessons.h"

namespace mercer::lessons {

Points rings(size_t count, size_t classes, double noise) {
  Random random(1);
  Matrix<float> x(count, 2);
  Indices numbers(count);
  for (size_t i = 0; i < count; ++i) {
    numbers[i] = i % classes;
    const double angle = random.uniform(0, 2 * std::numbers::pi),
                 radius = numbers[i] + 1 + noise * random.normal();
    x(i, 0) = static_cast<float>(radius * std::cos(angle));
    x(i, 1) = static_cast<float>(radius * std::sin(angle));
  }
  return {x, Labels(numbers)};
}

std::vector<Series> dots_by_class(const Matrix<float>& x, const Labels& labels) {
  std::vector<Series> series(labels.class_count(), {.mark = Mark::dots});
  for (size_t i = 0; i < x.rows(); ++i) {
    series[labels.classes[i]].x.push_back(x(i, 0));
    series[labels.classes[i]].y.push_back(x(i, 1));
  }
  return series;
}

decltype(Plot::ground) regions(const std::function<Indices(const Matrix<float>&)>& classify) {
  return [classify](const Matrix<float>& points, size_t side) {
    const Indices classes = classify(points);
    Canvas canvas(side, side);
    for (size_t i = 0; i < classes.size(); ++i)
      canvas.dot(i / side, i % side, series_colour(classes[i]), 0.25F);
    return canvas.image;
  };
}

}  // namespace mercer::lessons

int main(int argc, char** argv) try {
  using namespace mercer::lessons;
  constexpr std::array all{gram_matrices, svm_dual,       multiclass,    kernel_pca,
                           hog_and_sift,  fisher_vectors, match_kernels, metric_learning};
  const size_t number = argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 0;
  mercer::require(number >= 1 && number <= all.size(), "usage: lesson 1..8 [FOLDER]");
  all[number - 1](argc > 2 ? argv[2] : ".");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
