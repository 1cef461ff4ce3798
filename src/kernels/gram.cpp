#include "mercer/kernels/gram.h"

#include <atomic>
#include <mutex>

#include "mercer/linalg/product.h"
#include "mercer/linalg/rows.h"

namespace mercer {

struct Gram::State {
  Kernel kernel;
  SharedMatrix embedded;
  std::function<Matrix<float>()> sums;
  std::mutex filling;
  std::atomic<bool> stored = false;
  Matrix<float> values;
};

Gram::Gram(Matrix<float> values) : state_(std::make_shared<State>()) {
  require(values.rows() == values.cols(), "a Gram matrix must be square, not ", values.rows(),
          " x ", values.cols());
  state_->values = std::move(values);
  state_->stored = true;
}

Gram::Gram(const Kernel& kernel, ConstView<float> x)
    : Gram(kernel, share(kernel.embed ? kernel.embed(x) : to_matrix<float>(x)), {}) {
  kernel.require_domain(x);
}

Gram::Gram(Kernel kernel, SharedMatrix embedded, std::function<Matrix<float>()> sums)
    : state_(std::make_shared<State>()) {
  state_->kernel = std::move(kernel);
  state_->embedded = std::move(embedded);
  state_->sums = std::move(sums);
}

size_t Gram::size() const {
  return state_->embedded ? state_->embedded->rows() : state_->values.rows();
}

// Ridge holds two more matrices of the same size.
bool Gram::fits(size_t size) { return size * size * sizeof(float) <= memory_budget() / 4; }

bool Gram::fits() const { return state_->stored || fits(size()); }

const Matrix<float>& Gram::values() const {
  State& state = *state_;
  const std::lock_guard lock(state.filling);
  if (!state.stored) {
    state.values = state.kernel.shaped(
        state.sums ? state.sums() : pairwise(state.kernel.pairing, *state.embedded));
    state.sums = nullptr;
    state.stored = true;
  }
  return state.values;
}

Matrix<float> Gram::block(const Indices& rows, const Indices& cols) const {
  if (!state_->embedded) return pick_block(state_->values, rows, cols);
  const Matrix<float>& x = *state_->embedded;
  return state_->kernel.shaped(
      pairwise(state_->kernel.pairing, pick_rows(x, rows), pick_rows(x, cols)));
}

Matrix<float> Gram::rows(const Indices& wanted) const {
  if (!state_->embedded) return pick_rows(state_->values, wanted);
  const Matrix<float>& x = *state_->embedded;
  return state_->kernel.shaped(pairwise(state_->kernel.pairing, pick_rows(x, wanted), x));
}

Gram Gram::subset(const Indices& samples) const {
  if (!state_->embedded) return Gram(block(samples, samples));
  Gram part(state_->kernel, share(pick_rows(*state_->embedded, samples)), {});
  if (state_->stored) {
    part.state_->values = pick_block(state_->values, samples, samples);
    part.state_->stored = true;
  }
  return part;
}

const Matrix<float>* Gram::features() const {
  return state_->kernel.is_linear() ? state_->embedded.get() : nullptr;
}

void Gram::require_informative() const {
  const Indices sample = Random(0).sample(size(), 256);
  const Matrix<float> k = block(sample, sample);
  const auto [low, high] = std::ranges::minmax(k.flat());
  require(high - low > 1e-5F * std::abs(high), "the kernel gives nearly the same value, ", high,
          ", for all pairs of rows: either they do not differ, or the data needs scaling (put "
          "`standardize` before the kernel, or leave its width at auto)");
}

Expansion Expansion::from_dense(const Matrix<float>& dense, std::vector<float> bias) {
  Indices support;
  for (size_t i = 0; i < dense.rows(); ++i) {
    if (simd::largest_magnitude(dense.row(i)) != 0) support.push_back(i);
  }
  if (support.empty()) support.push_back(0);
  return {support, pick_rows(dense, support), std::move(bias)};
}

Matrix<float> Expansion::evaluate(ConstView<float> samples) const {
  require(std::ranges::all_of(support, [&](size_t column) { return column < samples.cols(); }),
          "the kernel values must have a column for each training sample");
  Matrix<float> f =
      primal || support.size() == samples.cols()
          ? product(samples, coefficients)
          : product(pick_block(samples, all_indices(samples.rows()), support), coefficients);
  add_to_rows(f, 1, bias);
  return f;
}

Matrix<float> Expansion::evaluate(const Gram& gram, const Indices& rows,
                                  const Indices& trained_on) const {
  constexpr size_t batch = 2048;
  auto f = Matrix<float>::uninitialized(rows.size(), coefficients.cols());
  for (size_t begin = 0; begin < rows.size(); begin += batch) {
    const size_t end = std::min(rows.size(), begin + batch);
    const Indices part(&rows[begin], &rows[begin] + (end - begin));
    multiply(
        primal ? pick_rows(*gram.features(), part) : gram.block(part, pick(trained_on, support)),
        coefficients, f.row_range(begin, end));
  }
  add_to_rows(f, 1, bias);
  return f;
}

}  // namespace mercer
