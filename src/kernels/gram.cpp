#include "mercer/kernels/gram.h"

#include <atomic>
#include <mutex>
#include <optional>

#include "mercer/linalg/product.h"
#include "mercer/linalg/rows.h"

namespace mercer {

struct Gram::State {
  Kernel kernel;
  std::optional<Rows> embedded;
  std::function<Matrix<float>()> sums;
  std::mutex filling;
  std::atomic<bool> stored = false;
  Matrix<float> values;

  /// work(the embedded rows), whichever way they are held.
  template <class Work>
  auto with_rows(Work work) const {
    return std::visit([&](const auto& x) { return work(*x); }, embedded.value());
  }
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

Gram::Gram(Kernel kernel, Rows embedded, std::function<Matrix<float>()> sums)
    : state_(std::make_shared<State>()) {
  state_->kernel = std::move(kernel);
  state_->embedded = std::move(embedded);
  state_->sums = std::move(sums);
}

size_t Gram::size() const {
  return state_->embedded ? state_->with_rows([](const auto& x) { return x.rows(); })
                          : state_->values.rows();
}

// Ridge holds two more matrices of the same size.
bool Gram::fits(size_t size) { return size * size * sizeof(float) <= memory_budget() / 4; }

bool Gram::fits() const { return state_->stored || fits(size()); }

const Matrix<float>& Gram::values() const {
  State& state = *state_;
  const std::lock_guard lock(state.filling);
  if (!state.stored) {
    state.values =
        state.kernel.shaped(state.sums ? state.sums() : state.with_rows([&](const auto& x) {
          return pairwise(state.kernel.pairing, x);
        }));
    state.sums = nullptr;
    state.stored = true;
  }
  return state.values;
}

Matrix<float> Gram::block(const Indices& rows, const Indices& cols) const {
  if (!state_->embedded) return pick_block(state_->values, rows, cols);
  return state_->kernel.shaped(state_->with_rows([&](const auto& x) {
    return pairwise(state_->kernel.pairing, pick_rows(x, rows), pick_rows(x, cols));
  }));
}

Matrix<float> Gram::rows(const Indices& wanted) const {
  if (!state_->embedded) return pick_rows(state_->values, wanted);
  return state_->kernel.shaped(state_->with_rows(
      [&](const auto& x) { return pairwise(state_->kernel.pairing, pick_rows(x, wanted), x); }));
}

Gram Gram::subset(const Indices& samples) const {
  if (!state_->embedded) return Gram(block(samples, samples));
  Gram part(state_->kernel, state_->with_rows([&]<class Held>(const Held& x) {
    return Rows(std::make_shared<const Held>(pick_rows(x, samples)));
  }),
            {});
  if (state_->stored) {
    part.state_->values = pick_block(state_->values, samples, samples);
    part.state_->stored = true;
  }
  return part;
}

Matrix<float> Gram::times(ConstView<float> v) const {
  if (const Matrix<float>* x = features())
    return to_matrix(transposed(product(*x, transposed(product(v, *x)))));
  if (feature_count() > 0) {
    const QuantizedMatrix& x = *std::get<SharedQuantized>(state_->embedded.value());
    return x.projections(x.combinations(v));
  }
  // Each block above the diagonal serves its mirror image too.
  const size_t n = size(), side = std::clamp(static_cast<size_t>(std::sqrt(memory_budget())) / 16,
                                             size_t{64}, size_t{2048});
  Matrix<float> result(v.rows(), n);
  const auto columns = [&](auto whole, size_t first) {
    return whole.block(0, first, v.rows(), std::min(side, n - first));
  };
  for (size_t top = 0; top < n; top += side) {
    for (size_t left = top; left < n; left += side) {
      const Matrix<float> k = block(index_range(top, std::min(n, top + side)),
                                    index_range(left, std::min(n, left + side)));
      multiply(columns(v, top), k, columns(result.view(), left), add_to);
      if (left > top)
        multiply(columns(v, left), transposed(k), columns(result.view(), top), add_to);
    }
  }
  return result;
}

size_t Gram::feature_count() const {
  if (!state_->embedded || !state_->kernel.is_linear()) return 0;
  return state_->with_rows([](const auto& x) { return x.cols(); });
}

const Matrix<float>* Gram::features() const {
  const auto* floats =
      feature_count() > 0 ? std::get_if<SharedMatrix>(&state_->embedded.value()) : nullptr;
  return floats != nullptr ? floats->get() : nullptr;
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
