#include "mercer/encoding/fisher.h"

#include "mercer/linalg/rows.h"

namespace mercer {

FisherEncoder::FisherEncoder(GaussianMixture mixture, const FisherOptions& options)
    : mixture_(std::move(mixture)),
      options_(options),
      means_(centred(mixture_.means(), mixture_.origin())),
      precisions_(mixture_.variances()) {
  require(options.temperature > 0, "the temperature must be positive");
  simd::signed_power(precisions_.flat(), -0.5);
}

Matrix<float> FisherEncoder::operator()(const DescriptorSet& set, const Pooling& pooling) const {
  const simd::Routines& routines = simd::routines();
  const size_t components = mixture_.size(), d = mixture_.dimension(),
               width = options_.variances ? 2 * d : d;
  const GaussianMixture::Assignment assignment = mixture_.assign(set.values, options_.temperature);
  const Matrix<float> posteriors = to_matrix(transposed(assignment.posteriors));
  const Matrix<float> cells = pooling.weights(set);
  std::vector<float> occupied(cells.rows());
  for (size_t cell = 0; cell < cells.rows(); ++cell) occupied[cell] = simd::sum(cells.row(cell));

  auto vector =
      Matrix<float>::uninitialized(cells.rows(), components * (width + (options_.weights ? 1 : 0)));
  std::vector<uint32_t> members(set.size());
  auto moments = Matrix<float>::uninitialized(cells.rows(), 2 * d);
  std::vector<float> masses(cells.rows());
  for (size_t k = 0; k < components; ++k) {
    const float* q = posteriors.row(k).data();
    const size_t count = routines.indices_above(members.data(), q,
                                                static_cast<float>(options_.threshold), set.size());
    const float w = mixture_.weights()[k], scale = 1 / std::sqrt(w);
    routines.weighted_rows(
        moments.data(), masses.data(), cells.rows(),
        {members.data(), count, assignment.powers.data(), set.size(), 2 * d, q, cells.data()});
    for (size_t cell = 0; cell < cells.rows(); ++cell) {
      float* sums = moments.row(cell).data();
      routines.fisher_terms(sums, masses[cell], means_.row(k).data(), precisions_.row(k).data(), d);
      routines.floats.affine(&vector(cell, k * width), scale, sums, 0, width);
      if (options_.weights)
        vector(cell, components * width + k) = scale * (masses[cell] - occupied[cell] * w);
    }
  }
  return vector;
}

Matrix<float> with_mirror_image(const Matrix<float>& vector, const Reflection& reflect,
                                const FisherOptions& options, const Pooling& pooling) {
  const size_t d = reflect.size(), width = options.variances ? 2 * d : d;
  const size_t pairs = vector.cols() / (width + (options.weights ? 1 : 0)) / 2,
               terms = pairs * width;
  const Indices sides = pooling.levels();
  auto sum = Matrix<float>::uninitialized(vector.rows(), vector.cols() / 2);
  for (size_t cell = 0, line = 0; cell < sides.size(); ++cell) {
    if (cell == line + sides[line]) line = cell;
    const std::span<const float> own = vector.row(cell),
                                 opposite = vector.row(2 * line + sides[line] - 1 - cell);
    std::ranges::copy(own.first(terms), sum.row(cell).begin());
    for (size_t first = 0; first < width; first += d)
      reflect.add({&sum(cell, first), pairs, d, width}, {&opposite[terms + first], pairs, d, width},
                  first > 0);
    for (size_t k = 0; options.weights && k < pairs; ++k)
      sum(cell, terms + k) = own[2 * terms + k] + opposite[2 * terms + pairs + k];
  }
  return sum;
}

}  // namespace mercer
