// Where the machine of each pair of classes finds its kernel values.
#pragma once

#include "mercer/classifiers/smo.h"
#include "mercer/linalg/scratch.h"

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
  /// It borrows `room`.
  [[nodiscard]] Gram assembled(size_t a, size_t b, Scratch& room) const;
  [[nodiscard]] Scratch spare_room(size_t rows) const;

  Gram gram_;
  std::vector<Indices> sides_;  ///< in gram_
  std::vector<Gram> own_;       ///< each side's block, if there is no room for the whole matrix
  /// What earlier pairs were assembled in, since fresh pages cost more than filling them.
  mutable std::vector<Scratch> spares_;
  mutable std::mutex spares_mutex_;
};

}  // namespace mercer
