// Lesson 4: kernel PCA pulls apart rings that no rotation of the plane can.
#include "mercer/projection/kernel_pca.h"

#include "lessons.h"

void mercer::lessons::kernel_pca(const Path& folder) {
  auto [x, labels] = rings(300, 2, 0.1);
  for (size_t i = 0; i < x.rows(); i += 2) simd::scale(x.row(i), 0.5F);  // a tighter inner ring
  const Gram gram(gaussian_kernel(1), x);
  const KernelPca pca = fit_kernel_pca(gram, {.components = 6});
  for (const float variance : pca.variances) std::cout << "variance " << fixed(variance, 4) << '\n';
  const Matrix<float> components = pca.components.evaluate(gram.values());

  write_file(folder / "kernel-pca.svg",
             side_by_side({Plot{"The data", "x1", "x2", dots_by_class(x, labels)}.svg(),
                           Plot{"Gaussian kernel PCA", "component 1", "component 2",
                                dots_by_class(components, labels)}
                               .svg()},
                          2));
}
