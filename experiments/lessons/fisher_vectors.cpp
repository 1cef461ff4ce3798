// Lesson 6: a mixture learned by EM, and the pull of a set of points on its means.
#include "lessons.h"
#include "mercer/encoding/fisher.h"

void mercer::lessons::fisher_vectors(const Path& folder) {
  const Matrix<float> x = rings(600, 1, 0.15).x;
  Series likelihood;
  const Progress progress{.on_iteration = [&](const Iteration& at) {
    likelihood.x.push_back(at.number);
    likelihood.y.push_back(at.value);
  }};
  const GaussianMixture mixture =
      fit_mixture(x, {.k = 6, .iterations = 25, .kmeans_iterations = 2}, progress);

  Matrix<float> set(x.row_range(0, 80));  // a smaller ring, moved to the right
  simd::scale(set.flat(), 0.8F);
  add_to_rows(set, 1, std::vector{0.15F, 0.0F});
  const Matrix<float> pulls =
      FisherEncoder(mixture, {.weights = false, .variances = false})(DescriptorSet(set));

  Plot plot{"A set, and its pull on each mean", "x1", "x2",
            dots_by_class(set, Labels(Indices(set.rows())))};
  plot.ground = regions([&](const Matrix<float>& points) {
    return largest_in_rows(mixture.assign(points).posteriors);
  });
  Series means{.mark = Mark::rings};
  for (size_t k = 0; k < mixture.size(); ++k) {
    const double u = mixture.means()(k, 0), v = mixture.means()(k, 1);
    means.x.push_back(u);
    means.y.push_back(v);
    plot.series.push_back({"", {u, u + pulls(0, 2 * k) / 2}, {v, v + pulls(0, 2 * k + 1) / 2}});
  }
  plot.series.push_back(means);
  std::cout << "log-likelihood from " << likelihood.y.front() << " to " << likelihood.y.back()
            << '\n';
  write_file(
      folder / "fisher-vectors.svg",
      side_by_side({Plot{"EM", "iteration", "mean log-likelihood", {likelihood}}.svg(), plot.svg()},
                   2));
}
