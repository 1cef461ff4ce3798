#include "mercer/pipeline/kernel_step.h"

#include "mercer/classifiers/ridge.h"
#include "mercer/linalg/product.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

/// Without a copy, if nothing else holds the matrix.
Matrix<float> take(const SharedMatrix& matrix) {
  if (matrix.use_count() == 1) return std::move(const_cast<Matrix<float>&>(*matrix));
  return to_matrix<float>(*matrix);
}

template <class Rows>
std::function<Data()> stashed(std::shared_ptr<const Rows> rows, uint64_t key) {
  return [key, stash = Stash([&](Archive& archive) { archive(rows); })] {
    std::shared_ptr<const Rows> restored;
    stash.read([&](Archive& archive) { archive(restored); });
    return Data(restored, key);
  };
}

}  // namespace

Kernel VectorKernelStep::fitted_kernel() const {
  Kernel k = kernel(typical_);
  if (!origin_.empty())
    k.embed = [origin = origin_](ConstView<float> x) { return centred(x, origin); };
  return k;
}

SharedMatrix VectorKernelStep::embedded(const Data& data, Context& context) const {
  const Kernel k = fitted_kernel();
  const SharedMatrix x = data.matrix(context);
  k.require_domain(*x);
  return k.embed ? share(k.embed(*x)) : x;
}

// With few features and more rows, the solvers do better with the restored features.
bool VectorKernelStep::uses_bytes(const Data& data) const {
  const auto* bytes = data.held_as<SharedQuantized>();
  const Kernel k = kernel(1);
  return bytes != nullptr && k.pairing <= Pairing::squared_difference && !k.embed &&
         (!k.is_linear() || (*bytes)->cols() >= data.size() ||
          is_large_linear(data.size(), (*bytes)->cols()));
}

SharedMatrix VectorKernelStep::table(const Data& data, Context& context) const {
  const Kernel k = fitted_kernel();
  // Kernels of any width share a table if they embed a row alike.
  const Matrix<float> probe =
      k.embed ? k.embed(*data.picked(Random(0).sample(data.size(), 8)).matrix(context))
              : Matrix<float>();
  const uint64_t key = key_of(data.key(), static_cast<int>(k.pairing),
                              k.embed ? hash_of(bytes_of(probe.flat())) : 0, uses_bytes(data));
  return context.cache.remember(key, "pairwise", data.keep(context), [&] {
    const Timings::Scope scope(context.timings, name());
    if (!uses_bytes(data)) return pairwise(k.pairing, *embedded(data, context));
    return pairwise(k.pairing, *data.quantized());
  });
}

Matrix<float> VectorKernelStep::sums(const Data& data, Context& context) const {
  if (shares_table_)
    return pick_block(*table(data.whole(), context), *data.selection(), *data.selection());
  return take(table(data, context));
}

Gram VectorKernelStep::training_gram(const Data& data, Context& context) const {
  const Kernel k = fitted_kernel();
  const auto all_sums = [this, data, &context, self = shared_from_this()] {
    return sums(data, context);
  };
  if (!uses_bytes(data)) return {k, embedded(data, context), all_sums};
  // Quantized rows are long, so even a few blocks are better read than computed again.
  const size_t width = (*data.held_as<SharedQuantized>())->cols();
  if (Gram::fits(data.size()) && (!k.is_linear() || !is_large_linear(data.size(), width)))
    return Gram(k.shaped(all_sums()));
  return {k, data.quantized(), all_sums};
}

Data VectorKernelStep::fit(const Data& data, Context& context) {
  training_ = data;
  const Indices sample = Random(0).sample(data.size(), 256);
  const Matrix<float> x = *data.picked(sample).matrix(context);
  const Kernel plain = kernel(1);
  plain.require_domain(x);
  if (plain.shape) typical_ = typical_pairwise(plain.pairing, plain.embed ? plain.embed(x) : x);
  if (plain.is_linear() && !plain.embed && !context.kernel_output && !uses_bytes(data))
    origin_ = dominant_offset(x);
  whole_key_ = data.whole().key();
  shares_table_ = data.selection() != nullptr && data.serves_folds && origin_.empty() &&
                  Gram::fits(2 * data.whole().size()) && data.whole().size() < 2 * data.size();

  const uint64_t key = key_of(output_key(data), "gram");
  if (const auto kept = std::static_pointer_cast<const Gram>(context.cache.held(key)))
    return kernel_output(data, *kept);
  const Gram gram = training_gram(data, context);
  if (context.tuning && gram.fits())
    context.cache.hold(key, std::make_shared<Gram>(gram),
                       data.size() * (data.size() + x.cols()) * sizeof(float));
  return kernel_output(data, gram);
}

void VectorKernelStep::park(Context& context) {
  if (training_.selection() != nullptr) return;  // The whole stays in memory for the other folds.
  const auto* bytes = training_.held_as<SharedQuantized>();
  parked_ = bytes != nullptr ? stashed(*bytes, training_.key())
                             : stashed(training_.matrix(context), training_.key());
  training_ = {};
}

void VectorKernelStep::expand(const Expansion& expansion, Context& context) {
  const Timings::Scope scope(context.timings, name());
  const Data training = parked_ ? std::exchange(parked_, nullptr)() : std::exchange(training_, {});
  const Kernel k = fitted_kernel();
  const size_t outputs = expansion.coefficients.cols();
  if (expansion.primal) {
    rows_ = to_matrix(transposed(expansion.coefficients));
    return;
  }
  const Data support =
      expansion.support.size() == training.size() ? training : training.picked(expansion.support);
  if (k.is_linear() && outputs <= support.size()) {
    support.for_batches(context, [&](size_t first, ConstView<float> x) {
      const Matrix<float> changed = k.embed ? k.embed(x) : Matrix<float>();
      if (first == 0) rows_ = Matrix<float>(outputs, k.embed ? changed.cols() : x.cols());
      multiply(transposed(expansion.coefficients.row_range(first, first + x.rows())),
               k.embed ? changed : x, rows_, add_to);
    });
    return;
  }
  if (!uses_bytes(training)) {
    rows_ = take(embedded(support, context));
    coefficients_ = expansion.coefficients;
    if (shares_table_) support_in_whole_ = *support.selection();
    return;
  }
  if (!Gram::fits(training.size())) {
    byte_rows_ = support.quantized();
    byte_rows_key_ = support.key();
    coefficients_ = expansion.coefficients;
    return;
  }
  // With all the rows, any classifier can use the same cached sums.
  byte_rows_ = training.quantized();
  byte_rows_key_ = training.key();
  coefficients_ = Matrix<float>(training.size(), outputs);
  for (size_t i = 0; i < support.size(); ++i)
    std::ranges::copy(expansion.coefficients.row(i), &coefficients_(expansion.support[i], 0));
}

Matrix<float> VectorKernelStep::from_byte_rows(const Data& data, Context& context) const {
  const Kernel k = fitted_kernel();
  Matrix<float> values(data.size(), coefficients_.cols());
  const size_t batch = memory_budget() / 32 / (byte_rows_->rows() + 1) + 1;
  for (size_t begin = 0; begin < data.size(); begin += batch) {
    const size_t end = std::min(data.size(), begin + batch);
    const Data part = end - begin == data.size() ? data : data.picked(index_range(begin, end));
    const SharedQuantized bytes = part.quantized();
    require(bytes != nullptr, "the kernel's rows are quantized, but its input is not");
    const SharedMatrix cross = context.cache.remember(
        key_of(part.key(), byte_rows_key_, static_cast<int>(k.pairing)), "pairwise",
        {context.tuning}, [&] { return pairwise(k.pairing, *bytes, *byte_rows_); });
    multiply(k.shaped(take(cross)), coefficients_, values.row_range(begin, end));
  }
  return values;
}

Data VectorKernelStep::apply(const Data& data, Context& context) const {
  const Kernel k = fitted_kernel();
  if (!support_in_whole_.empty() && data.selection() != nullptr &&
      data.whole().key() == whole_key_) {
    return output(data, share(product(k.shaped(pick_block(*table(data.whole(), context),
                                                          *data.selection(), support_in_whole_)),
                                      coefficients_)));
  }
  if (byte_rows_) return output(data, share(from_byte_rows(data, context)));
  Matrix<float> values(data.size(), coefficients_.empty() ? rows_.rows() : coefficients_.cols());
  Meter meter(context.progress, name(), data.size());
  data.for_batches(context, [&](size_t first, ConstView<float> x) {
    k.require_domain(x);
    const Matrix<float> changed = k.embed ? k.embed(x) : Matrix<float>();
    const Matrix<float> kernel_values = k.shaped(pairwise(k.pairing, k.embed ? changed : x, rows_));
    copy<float>(coefficients_.empty() ? kernel_values : product(kernel_values, coefficients_),
                values.row_range(first, first + x.rows()));
    meter.advance(x.rows());
  });
  return output(data, share(std::move(values)));
}

}  // namespace mercer
