// How predictions compare with the truth.
#pragma once

#include "mercer/data/labels.h"
#include "mercer/linalg/matrix.h"

namespace mercer {

struct Confusion {
  Confusion() = default;
  Confusion(const Labels& truth, const Indices& predicted);

  [[nodiscard]] double total() const;
  [[nodiscard]] double accuracy() const;
  /// Of the accuracy, as an estimate from so many rows.
  [[nodiscard]] double standard_error() const;
  [[nodiscard]] double class_size(size_t k) const;
  /// The share of class k that was recognised; 0 if it has no rows.
  [[nodiscard]] double recall(size_t k) const;
  /// The share of predictions of class k that were right; 0 if there are none.
  [[nodiscard]] double precision(size_t k) const;
  /// The mean recall of the classes that have rows.
  [[nodiscard]] double mean_class_accuracy() const;

  std::vector<std::string> names;
  Matrix<double> counts;  ///< a row per true class, a column per predicted class
};

/// McNemar's exact test (1947) of two classifiers on the same rows.
struct PairedTest {
  PairedTest(const Indices& truth, const Indices& first, const Indices& second);

  size_t only_first = 0, only_second = 0;  ///< the rows that just one gets right
  double p_value = 1;  ///< the chance of so uneven a split, either way, between equals
};

}  // namespace mercer
