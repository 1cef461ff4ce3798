#include "mercer/kernels/diagnosis.h"

#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

float median_of(std::vector<float> values) {
  const auto middle = values.begin() + values.size() / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace

std::string diagnose(const Gram& gram) {
  constexpr size_t rows_to_judge = 16;
  if (gram.features() != nullptr || gram.size() < rows_to_judge) return "";
  const Indices sample = Random(0).sample(gram.size(), rows_to_judge);
  Matrix<float> k = gram.rows(sample);
  std::vector<float> nearest, usual;  // as shares of a row's value with itself
  for (size_t i = 0; i < sample.size(); ++i) {
    const float own = std::exchange(k(i, sample[i]), 0);
    if (own <= 0) return "";
    nearest.push_back(simd::largest_magnitude(k.row(i)) / own);
    usual.push_back(std::abs(1 - simd::sum(k.row(i)) / (k.cols() - 1) / own));
  }
  if (median_of(nearest) < 0.01F) {
    return "the Gram matrix is nearly diagonal: most rows resemble no other, so little can be "
           "learned. Widen the kernel, or leave its width at auto";
  }
  if (median_of(usual) >= 0.001F) return "";
  return "the Gram matrix is nearly constant: all rows look alike. Narrow the kernel, or leave its "
         "width at auto";
}

std::string diagnose_columns(const Matrix<float>& rows) {
  const std::vector<float> variances(std::from_range, column_variances(rows, column_means(rows)));
  const auto largest = std::ranges::max_element(variances);
  std::vector<float> others = variances;
  others.erase(others.begin() + (largest - variances.begin()));
  std::erase(others, 0);
  if (others.empty() || *largest < simd::sum(others) || *largest < 1000 * median_of(others))
    return "";
  return text("feature ", largest - variances.begin() + 1,
              " varies so much that it swamps the rest; put `standardize` before the kernel");
}

}  // namespace mercer
