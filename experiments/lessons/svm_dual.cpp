// Lesson 2: decision boundaries and support vectors as C and the width change.
#include "lessons.h"
#include "mercer/classifiers/svm.h"

void mercer::lessons::svm_dual(const Path& folder) {
  const Points data = rings(120, 2, 0.33);
  std::vector<std::string> plots;
  for (const double sigma : {0.3, 1.5}) {
    for (const double c : {0.3, 100.0}) {
      const Kernel kernel = gaussian_kernel(sigma);
      const Svm svm = train_svm(Gram(kernel, data.x), data.labels, {.c = c});
      const Indices& support = svm.machines.support;
      Plot plot{text("sigma ", sigma, ", C ", c, ": ", support.size(), " support vectors"), "x1",
                "x2", dots_by_class(data.x, data.labels)};
      for (Series circled :
           dots_by_class(pick_rows(data.x, support), data.labels.picked(support))) {
        circled.mark = Mark::rings;
        plot.series.push_back(circled);
      }
      plot.ground = regions([&](const Matrix<float>& points) {
        return largest_in_rows(
            svm.rule.scores(svm.machines.evaluate(gram_matrix(kernel, points, data.x))));
      });
      plots.push_back(plot.svg());
      std::cout << plot.title << ", " << svm.solutions[0].iterations << " steps of SMO\n";
    }
  }
  write_file(folder / "svm-dual.svg", side_by_side(plots, 2));
}
