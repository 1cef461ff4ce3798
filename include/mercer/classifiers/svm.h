// Support vector machines for several classes (Cortes and Vapnik, 1995; Hsu and Lin, "A comparison
// of methods for multiclass support vector machines", 2002).
//
//   const Svm svm = train_svm(Gram(kernel, x), labels, {.c = 10});
//   const Matrix<float> scores = svm.rule.scores(svm.machines.evaluate(gram_matrix(kernel, unseen,
//   x)));
//
// The binary machines share one Gram matrix and are trained in parallel. A linear kernel with many
// rows needs none: see linear_svm.h.
#pragma once

#include "mercer/classifiers/smo.h"
#include "mercer/data/labels.h"
#include "mercer/kernels/expansion.h"

namespace mercer {

enum class Multiclass {
  one_versus_one,  ///< a machine for each pair of classes
  one_versus_all,  ///< a machine for each class, against all others
};

struct SvmOptions {
  double c = 1;
  Multiclass multiclass = Multiclass::one_versus_one;
  std::vector<double> class_weights{};  ///< multiply C, class by class; empty means all 1
  bool balanced = false;                ///< also divide C by each class's relative size
  SmoOptions smo{};
  bool more_to_come = false;  ///< the result holds on to the kernel values, for warm starts
};

/// From the machines' values to a score for each class. The predicted class has the largest.
struct DecisionRule {
  /// The classes by their first training row. Everything follows this order, so that nothing
  /// depends on how they are numbered.
  Indices order;
  bool pairwise = false;

  /// Between pairs, a class scores its worst margin. The class with the most wins is put on top;
  /// equal wins are decided by the sum of margins.
  [[nodiscard]] Matrix<float> scores(ConstView<float> values) const;
  void fields(auto& archive) { archive(order, pairwise); }
};

struct Svm {
  Expansion machines;
  DecisionRule rule;
  double c = 0;
  std::vector<SmoSolution> solutions;  ///< of each machine
  /// The same machines as weight vectors, if they were solved on a linear kernel's features.
  std::optional<Expansion> primal{};
  std::shared_ptr<const class PairGrams> pairs{};  ///< if `more_to_come`
};

/// Warns if a machine reaches the iteration cap. `warm`, trained on the same problem with another
/// C, gives the starting point.
Svm train_svm(const Gram& gram, const Labels& labels, const SvmOptions& options = {},
              const Progress& progress = {}, const Svm* warm = nullptr);

}  // namespace mercer
