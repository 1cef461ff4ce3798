// A set of points, laid out for finding the distances to all of them at once:
// |x - c|^2 = |x|^2 - 2 (x . c - |c|^2 / 2), so the search is a matrix product.
#pragma once

#include "mercer/core/random.h"
#include "mercer/linalg/product.h"

namespace mercer {

/// Threads may share it.
class Codebook {
 public:
  Codebook() = default;
  explicit Codebook(Matrix<float> words);

  [[nodiscard]] const Matrix<float>& words() const { return words_; }
  [[nodiscard]] size_t size() const { return words_.rows(); }

  struct Nearest {
    Indices words;
    std::vector<float> squared_distances;
  };
  [[nodiscard]] Nearest nearest(ConstView<float> x) const;
  /// For the listed rows alone.
  [[nodiscard]] Nearest nearest(ConstView<float> x, std::span<const uint32_t> rows) const;

  /// From each row of x to each word. It fills `found` too, if given.
  [[nodiscard]] Matrix<float> squared_distances(ConstView<float> x, Nearest* found = nullptr) const;

  void fields(auto& archive) {
    archive(words_);
    if (archive.reading()) *this = Codebook(words_);
  }

 private:
  /// Among `count` rows of x: those listed, or else the first.
  Nearest search(ConstView<float> x, size_t count, const uint32_t* listed,
                 Matrix<float>* distances) const;

  Matrix<float> words_;
  std::vector<float> origin_;  ///< subtracted first if the words lie far from zero
  std::vector<float> bias_;    ///< -|c|^2 / 2
  PackedMatrix packed_;
};

}  // namespace mercer
