#include "mercer/classifiers/confusion.h"

#include "mercer/simd/simd.h"

namespace mercer {

Confusion::Confusion(const Labels& truth, const Indices& predicted)
    : names(truth.names), counts(names.size(), names.size()) {
  require(truth.size() == predicted.size(), "there are ", predicted.size(), " predictions for ",
          truth.size(), " rows");
  for (size_t i = 0; i < truth.size(); ++i) ++counts(truth.classes[i], predicted[i]);
}

double Confusion::total() const { return simd::sum(counts.flat()); }

double Confusion::accuracy() const {
  double right = 0;
  for (size_t k = 0; k < names.size(); ++k) right += counts(k, k);
  return right / total();
}

double Confusion::standard_error() const {
  return std::sqrt(accuracy() * (1 - accuracy()) / total());
}

double Confusion::class_size(size_t k) const { return simd::sum(counts.row(k)); }

double Confusion::recall(size_t k) const { return counts(k, k) / std::max(1.0, class_size(k)); }

double Confusion::precision(size_t k) const {
  double predicted = 0;
  for (size_t truth = 0; truth < names.size(); ++truth) predicted += counts(truth, k);
  return counts(k, k) / std::max(1.0, predicted);
}

double Confusion::mean_class_accuracy() const {
  double sum = 0, present = 0;
  for (size_t k = 0; k < names.size(); ++k) {
    sum += recall(k);
    present += class_size(k) > 0 ? 1 : 0;
  }
  return sum / present;
}

PairedTest::PairedTest(const Indices& truth, const Indices& first, const Indices& second) {
  for (size_t i = 0; i < truth.size(); ++i) {
    if (first[i] == truth[i] && second[i] != truth[i]) ++only_first;
    if (first[i] != truth[i] && second[i] == truth[i]) ++only_second;
  }
  const double n = only_first + only_second;
  double tail = 0, log_term = -n * std::log(2.0);
  for (size_t k = 0; k <= std::min(only_first, only_second); ++k) {
    tail += std::exp(log_term);
    log_term += std::log((n - k) / (k + 1));
  }
  p_value = std::min(1.0, 2 * tail);
}

}  // namespace mercer
