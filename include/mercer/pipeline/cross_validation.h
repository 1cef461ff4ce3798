// Cross-validation of a whole recipe. Whatever learns is trained anew on each split's training
// rows.
//
//   const Validation result = cross_validate(recipe, data, stratified_folds(data.labels, 5, 0),
//   context);
#pragma once

#include "mercer/classifiers/confusion.h"
#include "mercer/pipeline/model.h"

namespace mercer {

struct Spread {
  double mean = 0;
  double deviation = 0;  ///< of a sample; 0 for a single value
};
Spread spread_of(const std::vector<double>& values);

struct Validation {
  std::string recipe;
  std::vector<Confusion> splits;
  Indices rows;           ///< the held-out rows, split after split
  Labels truth;           ///< of those
  Prediction prediction;  ///< for those

  [[nodiscard]] Confusion confusion() const { return {truth, prediction.labels.classes}; }
  /// Over the splits.
  [[nodiscard]] Spread accuracy() const;
  [[nodiscard]] Spread mean_class_accuracy() const;
  /// Calibrated on these same scores, with a single parameter.
  [[nodiscard]] Matrix<float> probabilities() const;
};

Validation cross_validate(std::string_view recipe, const Dataset& data,
                          const std::vector<Split>& splits, Context& context);

/// The scores of one split's held-out rows.
Matrix<float> held_out_scores(std::string_view recipe, const Dataset& data, const Split& split,
                              Context& context);

}  // namespace mercer
