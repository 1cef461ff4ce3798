#include <iostream>

#include "mercer/data/synthetic.h"
#include "mercer/pipeline/cross_validation.h"

int main() try {
  const auto [images, labels] = mercer::synthetic_images(300, 1);
  mercer::Context context;
  const double accuracy =
      mercer::cross_validate("hog | laplacian | svm(c=10)", mercer::Dataset(images, labels),
                             mercer::stratified_folds(labels, 3, 0), context)
          .accuracy()
          .mean;
  std::cout << "accuracy " << mercer::percent(accuracy) << '\n';
  return accuracy > 0.16 ? 0 : 1;  // Chance is 10%.
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
