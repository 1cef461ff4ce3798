// The programs of the course in docs/course, and the generated data that they share.
#pragma once

#include <iostream>

#include "mercer/data/labels.h"
#include "mercer/io/file.h"
#include "mercer/linalg/rows.h"
#include "mercer/report/plot.h"

namespace mercer::lessons {

// Each writes its picture into the folder.
void gram_matrices(const Path& folder);
void svm_dual(const Path& folder);
void multiclass(const Path& folder);
void kernel_pca(const Path& folder);
void hog_and_sift(const Path& folder);
void fisher_vectors(const Path& folder);
void match_kernels(const Path& folder);
void metric_learning(const Path& folder);

struct Points {
  Matrix<float> x;
  Labels labels;
};

/// Noisy circles of radius 1, 2, ... in the plane, one per class.
Points rings(size_t count, size_t classes, double noise);

/// The first two columns, a series per class.
std::vector<Series> dots_by_class(const Matrix<float>& x, const Labels& labels);

/// A ground for a plot: each point in a pale shade of the colour of its class.
decltype(Plot::ground) regions(const std::function<Indices(const Matrix<float>&)>& classify);

}  // namespace mercer::lessons
