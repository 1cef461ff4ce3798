// A better way to read ridge's scores than taking the largest.
//
// With few rows of many values, ridge shrinks some classes' scores more than others', and a class
// raises the scores of those that resemble it. So let m_c be the mean of class c's left-out scores,
// and W their covariance within the classes. As in flexible discriminant analysis (Hastie,
// Tibshirani and Buja, 1994), scores s are compared with each m_c in the metric of W:
//
//   new score of c = s^T W^-1 m_c / (m_c^T W^-1 m_c)^(3/4), times a constant.
//
// The length of s says only how typical the row is, so it does not affect the choice. A power of
// 1/2 would compare angles, and 1 would give each class's own mean the same score. A power of
// 3/4 was more accurate than 1/2 on the training images of Caltech 101 and Scene 15.
#pragma once

#include "mercer/projection/pca.h"

namespace mercer {

/// From the scores that rows of these classes get when left out of training. W is shrunk half way
/// to a multiple of the identity, and the m_c of a small class towards its indicator.
Projection fit_prototypes(const Matrix<float>& left_out_scores, const Indices& classes);

}  // namespace mercer
