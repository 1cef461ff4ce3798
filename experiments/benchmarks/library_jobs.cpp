// The benchmarks' jobs as library calls. Prints the seconds of the work, then a figure of quality.
// As for a peer, the time is the best of the runs that fit in half a second.
// Usage: library_jobs JOB INPUT [LABELS or OUTPUT_FOLDER] [RECIPE]
#include <iomanip>
#include <iostream>

#include "mercer/classifiers/svm.h"
#include "mercer/clustering/kmeans.h"
#include "mercer/descriptors/sift.h"
#include "mercer/encoding/fisher.h"
#include "mercer/io/npy.h"
#include "mercer/io/row_writer.h"
#include "mercer/linalg/eigen.h"
#include "mercer/linalg/rows.h"
#include "mercer/pipeline/kernel_samples.h"
#include "mercer/pipeline/tuning.h"

namespace {

using namespace mercer;

struct Job {
  Dataset data;
  Path extra;
  std::string recipe;
  double seconds = 0;

  template <class Work>
  auto timed(Work work) {
    const Stopwatch watch;
    auto result = work();
    seconds += watch.seconds();
    return result;
  }
  [[nodiscard]] const Matrix<float>& x() const { return *std::get<SharedMatrix>(data.samples); }
  [[nodiscard]] Matrix<float> descriptors() const {
    Matrix<float> all = concatenate(std::get<DescriptorSets>(data.samples));
    all.reshape(all.flat().size() / data.profile.shape.width, data.profile.shape.width);
    return all;
  }
  void save(const std::string& name, ConstView<float> values) const {
    RowWriter writer(extra / name, {values.rows(), values.cols()});
    writer.write(values);
    writer.commit();
  }

  /// The mean number of descriptors.
  double keypoints() {
    std::vector<double> counts(data.size());
    return timed([&] {
      parallel_for(data.size(), [&](size_t i) {
        counts[i] = sift(std::get<ImageSet>(data.samples)[i], {.contrast = 0.01}).keypoints.size();
      });
      return simd::sum(counts) / data.size();
    });
  }

  /// The sum of the machines' dual objectives.
  double svm(const Kernel& kernel) {
    data.label_from(extra);
    double objective = 0;
    for (const SmoSolution& one :
         timed([&] { return train_svm(Gram(kernel, x()), data.labels, {.c = 10}); }).solutions)
      objective += one.objective;
    return objective;
  }

  /// Computes each block on and above the diagonal of the recipe's Gram matrix, and keeps none.
  double gram_once() {
    Context context;
    const Gram gram = Model::fit(Chain(parse_recipe(recipe)), data, context).second.kernel().gram();
    constexpr size_t side = 1000;
    const size_t blocks = divide_up(gram.size(), side);
    const auto rows = [&](size_t k) {
      return index_range(k * side, std::min(gram.size(), (k + 1) * side));
    };
    return timed([&] {
      parallel_for(blocks * blocks, [&](size_t k) {
        if (k / blocks <= k % blocks)
          static_cast<void>(gram.block(rows(k / blocks), rows(k % blocks)));
      });
      return 0;
    });
  }

  /// The largest element of A V - V L, over that of L.
  double eigen() {
    const Matrix<double> a(x().view());
    const auto [values, vectors] = timed([&] { return symmetric_eigen(a); });
    Matrix<double> residual = product(vectors, a);
    for (size_t i = 0; i < a.rows(); ++i)
      simd::add_scaled(residual.row(i), -values[i], vectors.row(i));
    return simd::largest_magnitude(Matrix<float>(residual.view()).flat()) /
           std::max(values.front(), -values.back());
  }

  /// The mean log-likelihood. Also saves the mixture and the Fisher vectors, for comparing.
  double fisher() {
    const Matrix<float> all = descriptors();
    GaussianMixture mixture;
    const Matrix<float> vectors = timed([&] {
      mixture = fit_mixture(all, {.kmeans_iterations = 100});
      return collect_rows(
          std::get<DescriptorSets>(data.samples)
              .map([encode = FisherEncoder(mixture, {.weights = false, .threshold = 1e-6})](
                       const DescriptorSet& set) { return encode(set); }));
    });
    save("weights.npy", View(mixture.weights().data(), 1, mixture.size()));
    save("means.npy", mixture.means());
    save("variances.npy", mixture.variances());
    save("fisher.npy", vectors.row_range(0, 50));
    return mixture.assign(all).log_likelihood / all.rows();
  }

  /// What the command of that name computes, without calibration.
  void follow_recipe(const std::string& command) {
    Context context;
    if (command == "train") return void(Model::train(recipe, data, context, false));
    if (command == "tune")
      return void(tune(Grid(recipe), data, stratified_folds(data.labels, 5, 0), {}, context));
    const Data made = Model::fit(Chain(parse_recipe(recipe)), data, context).second;
    if (made.kind() == Kind::kernel) return void(kernel_values(made, made, context));
    if (made.kind() == Kind::images) return void(collect_rows(made.images().map(flat_pixels)));
    static_cast<void>(made.matrix(context));
  }

  double run(const std::string& name) {
    if (name == "product") return timed([&] { return product(x(), x()); })(0, 0);
    if (name == "gram") return gram_once();
    if (name == "eigen") return eigen();
    if (name == "sift") return keypoints();
    if (name == "fisher") return fisher();
    if (name == "gaussian") return svm(gaussian_kernel(2));
    if (name == "laplacian") return svm(laplacian_kernel(6));
    if (name == "kmeans") {
      const Matrix<float> all = descriptors();
      return simd::sum(timed([&] { return fit_kmeans(all, {.k = 512}); })
                           .nearest(all)
                           .squared_distances) /
             all.rows();
    }
    require(is_one_of(name, {"features", "train", "tune"}), "there is no job ", name);
    if (name != "features") data.label_from(extra);
    return timed([&] { return follow_recipe(name), 0; });
  }
};

}  // namespace

int main(int argc, char** argv) try {
  require(argc >= 3, "usage: library_jobs JOB INPUT [LABELS or OUTPUT_FOLDER] [RECIPE]");
  const bool in_memory = ending_of(argv[2]) == ".npy";  // as a peer's arrays are
  const Dataset arrays = in_memory ? read_dataset(argv[2]) : Dataset();
  double seconds = HUGE_VAL, quality = 0;
  const Stopwatch watch;
  for (int run = 0; run < 10 && watch.seconds() < 0.5; ++run) {
    Job job{arrays, argc > 3 ? argv[3] : ".", argc > 4 ? argv[4] : ""};
    if (!in_memory) job.data = job.timed([&] { return read_dataset(argv[2]); });
    quality = job.run(argv[1]);
    seconds = std::min(seconds, job.seconds);
  }
  std::cout << seconds << ' ' << std::setprecision(9) << quality << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
