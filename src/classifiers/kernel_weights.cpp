#include "mercer/classifiers/kernel_weights.h"

#include "mercer/classifiers/ridge.h"
#include "mercer/classifiers/scores.h"
#include "mercer/linalg/rows.h"

namespace mercer {

KernelWeigher::KernelWeigher(const Labels& labels, size_t copies)
    : targets_(one_hot(labels.classes, labels.class_count())), copies_(copies) {
  add_to_rows(targets_, -1, column_means(targets_));
}

void KernelWeigher::add(const Gram& gram) {
  variances_.push_back(kernel_variance(gram));
  const DualRidge solved(gram.values(), targets_, 0.3 * variances_.back());
  predictions_.push_back(left_out_scores(targets_, solved.left_out_errors(copies_)));
}

// Coordinate descent: each weight in turn takes its best value given the others.
std::vector<double> KernelWeigher::weights() const {
  std::vector<double> w(predictions_.size());
  Matrix<float> residual = targets_;
  for (int sweep = 0; sweep < 300; ++sweep) {
    for (size_t m = 0; m < w.size(); ++m) {
      const std::span<const float> p = predictions_[m].flat();
      const double change =
          std::max(-w[m], simd::dot(residual.flat(), p) / (simd::dot(p, p) + 1e-12));
      w[m] += change;
      simd::add_scaled(residual.flat(), static_cast<float>(-change), p);
    }
  }
  if (simd::sum(w) == 0) std::ranges::fill(w, 1);  // No kernel predicts anything.
  simd::scale(w, 1 / simd::sum(w));
  for (size_t m = 0; m < w.size(); ++m) w[m] /= variances_[m];
  return w;
}

}  // namespace mercer
