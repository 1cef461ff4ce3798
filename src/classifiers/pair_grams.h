// Where the machine of each pair of classes finds its kernel values.
#pragma once

#include "mercer/classifiers/smo.h"

namespace mercer {

/// Threads may share it.
class PairGrams {
 public:
  /// `sides` lists the rows of each class.
  PairGrams(const Gram& gram, const std::vector<Indices>& sides);

  /// Of all the rows, in some order.
  [[nodiscard]] const Gram& gram() const { return gram_; }
  /// The problem's samples are the rows of side a, then those of side b.
  [[nodiscard]] SmoSolution solve(size_t a, size_t b, SmoProblem problem, const SmoOptions& options,
                                  const Progress& progress) const;

 private:
  [[nodiscard]] Gram assembled(size_t a, size_t b) const;

  Gram gram_;
  std::vector<Indices> sides_;  ///< in gram_
  std::vector<Gram> own_;       ///< each side's block, if there is no room for the whole matrix
};

}  // namespace mercer
