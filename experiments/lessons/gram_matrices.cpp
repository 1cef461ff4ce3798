// Lesson 1: a Gram matrix shows what a kernel finds alike.
#include "lessons.h"
#include "mercer/io/image_file.h"
#include "mercer/kernels/kernel.h"
#include "mercer/linalg/eigen.h"
#include "mercer/report/pictures.h"

void mercer::lessons::gram_matrices(const Path& folder) {
  const auto [x, labels] = rings(90, 3, 0.1);
  SheetRow row;
  for (const Kernel& kernel : {linear_kernel(), gaussian_kernel(0.7), sigmoid_kernel(0.2, -1)}) {
    const Matrix<float> gram = gram_matrix(kernel, x);
    const std::vector<float> values = symmetric_eigen(gram).values;
    std::cout << kernel.name << ": eigenvalues from " << fixed(values.back(), 3) << " to "
              << fixed(values.front(), 3) << '\n';
    row.pictures.push_back(gram_picture(gram, labels));
  }
  write_file(folder / "gram-matrices.png", encode_png(contact_sheet({row})));
}
