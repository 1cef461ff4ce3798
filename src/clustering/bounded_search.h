// The nearest centre to each row, asked again and again while the centres move a little (Ding,
// Zhao, Shen, Musuvathi and Mytkowicz, "Yinyang k-means", 2015).
//
// The centres form groups of neighbours, and each row keeps a lower bound on its distance to each
// group. By the triangle inequality, a bound falls by no more than the group's longest move. A
// group whose bound exceeds the best distance so far is passed over, so the answer is a full
// search's.
#pragma once

#include "mercer/clustering/codebook.h"

namespace mercer {

class BoundedSearch {
 public:
  /// It borrows x.
  BoundedSearch(ConstView<float> x, const Matrix<float>& centres);

  Codebook::Nearest nearest(const Matrix<float>& centres);

 private:
  struct Group {
    Indices members;
    Codebook centres;
    float longest_move = 0;
  };

  void form_groups(const Matrix<float>& centres, Indices members, size_t group_size);
  void move_groups(const Matrix<float>& centres);
  void search(size_t begin, size_t end, Codebook::Nearest& found);

  ConstView<float> x_;
  std::vector<Group> groups_;
  Matrix<float> bounds_;  ///< for each batch of rows, a row per group
  Indices homes_;         ///< the group of each row's last nearest centre
};

}  // namespace mercer
