#include "mercer/pipeline/kernel_samples.h"

#include "mercer/linalg/product.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

/// A precomputed kernel's values of `rows` with `training`.
Matrix<float> given_values(const Data& rows, const Data& training, Context& context) {
  const auto places = [](const Data& data) {
    return data.selection() != nullptr ? *data.selection() : all_indices(data.size());
  };
  return pick_block(*rows.whole().matrix(context), places(rows), places(training));
}

/// Among the term's own rows, and without its weight.
Matrix<float> own_values(const KernelTerm& term, Context& context) {
  const Timings::Scope scope(context.timings, term.kernel.function.name);
  const Data& rows = term.rows;
  if (term.kernel.precomputed)
    return symmetrized(given_values(rows, rows, context), "a precomputed training kernel");
  return term.kernel.function.shaped(
      shares_table(term) ? pick_block(*pairwise_table(term.kernel, rows.whole(), context),
                                      *rows.selection(), *rows.selection())
                         : unshare(pairwise_table(term.kernel, rows, context)));
}

Gram gram_of(const KernelTerm& term, Context& context) {
  if (term.kernel.precomputed) return Gram(own_values(term, context));
  const Kernel kernel = term.kernel.shifted();
  const Gram::Lookup among = [term, &context](const Indices& samples) {
    return own_values({term.kernel, term.rows.picked(samples)}, context);
  };
  return {kernel, kernel.embedded(term.rows.stored(context)),
          [term, &context] {
            return context.cache.remember(key_of(term.kernel.key, term.rows.key()), "",
                                          {term.rows.reuse == Reuse::everything, false},
                                          [&] { return own_values(term, context); });
          },
          shares_table(term) ? among : nullptr};
}

void add_weighted(Matrix<float>& total, double weight, const Matrix<float>& values) {
  for_each_row(total.rows(), total.cols(), [&](size_t i) {
    simd::add_scaled(total.row(i), static_cast<float>(weight), values.row(i));
  });
}

using ForTerms = std::function<void(const KernelSamples::Visit&)>;

/// One term's Gram matrix at a time.
Gram sum_of_terms(size_t rows, const ForTerms& for_terms, Context& context) {
  Matrix<float> total(rows, rows);
  for_terms([&](const KernelTerm& term) {
    add_weighted(total, term.weight, gram_of(term, context).values());
  });
  return Gram(std::move(total));
}

template <class T>
std::function<T()> stashed(T value) {
  return [stash = Stash([&](Archive& archive) { archive(value); })] {
    T restored;
    stash.read([&](Archive& archive) { archive(restored); });
    return restored;
  };
}

}  // namespace

Kernel FittedKernel::shifted() const {
  Kernel kernel = function;
  if (!origin.empty()) kernel.embed = [at = origin](ConstView<float> x) { return centred(x, at); };
  return kernel;
}

bool shares_table(const KernelTerm& term) {
  const size_t all = term.rows.whole().size();
  return term.rows.selection() != nullptr && term.rows.reuse != Reuse::nothing &&
         term.kernel.origin.empty() && Gram::fits(2 * all) && all < 2 * term.rows.size();
}

SharedMatrix pairwise_table(const FittedKernel& fitted, const Data& rows, Context& context) {
  const Kernel kernel = fitted.shifted();
  const Once<Vectors> embedded([&] { return kernel.embedded(rows.stored(context)); });
  // Kernels of any width share a table if they embed every row alike.
  const auto digest = [&] {
    return archived_digest([all = embedded()](Archive& archive) mutable { archive(all); });
  };
  const uint64_t content =
      kernel.embed ? *context.cache.remember(key_of(fitted.key, rows.key(), fitted.origin.size()),
                                             "", {rows.keep().in_memory, false}, digest)
                   : rows.key();
  const uint64_t sum = kernel.between ? fitted.key : static_cast<int>(kernel.pairing);
  return context.cache.remember(key_of(content, sum), "pairwise", rows.keep(),
                                [&] { return kernel.sums(embedded()); });
}

KernelSamples one_kernel(const KernelTerm& term, Context& context) {
  return {term.rows.size(), [term](const auto& visit) { visit(term); },
          Once<Gram>([term, &context] { return gram_of(term, context); })};
}

KernelSamples weighted_sum(const Data& members, const std::vector<double>& weights,
                           bool from_members, Context& context) {
  const size_t rows = members.size();
  const ForTerms for_terms = [kernels = members.members(), weights](const auto& visit) {
    for (size_t m = 0; m < weights.size(); ++m) {
      kernels[m].kernel().for_terms([&](const KernelTerm& term) {
        visit({term.kernel, term.rows, weights[m] * term.weight});
      });
    }
  };
  return {rows, for_terms, Once<Gram>([=, kernels = members.members(), &context] {
            if (!from_members) return sum_of_terms(rows, for_terms, context);
            Matrix<float> total(rows, rows);
            for (size_t m = 0; m < weights.size(); ++m)
              add_weighted(total, weights[m], kernels[m].kernel().gram().values());
            return Gram(std::move(total));
          })};
}

KernelSamples subset(const KernelSamples& all, const Indices& rows) {
  return {rows.size(),
          [all, rows](const auto& visit) {
            all.for_terms([&](const KernelTerm& term) {
              visit({term.kernel, term.rows.picked(rows), term.weight});
            });
          },
          [all, rows] { return all.gram().subset(rows); }};
}

Data parked(const Data& kernel, bool with_gram, Context& context) {
  std::vector<std::function<KernelTerm()>> terms;
  kernel.kernel().for_terms([&](const KernelTerm& term) {
    if (term.rows.selection() != nullptr) {  // The whole stays in memory for the other folds.
      terms.emplace_back([term] { return term; });
      return;
    }
    terms.emplace_back([fitted = term.kernel, weight = term.weight, key = term.rows.key(),
                        reuse = term.rows.reuse, rows = stashed(term.rows.stored(context))] {
      KernelTerm restored{fitted, {rows(), key}, weight};
      restored.rows.reuse = reuse;
      return restored;
    });
  });
  KernelSamples samples{kernel.size(), [terms](const auto& visit) {
                          for (const auto& term : terms) visit(term());
                        }};
  if (with_gram) {
    const Gram gram = kernel.kernel().gram();
    samples.gram = [values = stashed(SharedMatrix(SharedMatrix(), &gram.values()))] {
      return Gram(unshare(values()));
    };
  } else {
    samples.gram = [samples, &context] {
      return sum_of_terms(samples.rows, samples.for_terms, context);
    };
  }
  return {samples, kernel.key()};
}

Matrix<float> kernel_values(const Data& samples, const Data& training, Context& context) {
  std::vector<Data> columns;
  training.kernel().for_terms([&](const KernelTerm& term) { columns.push_back(term.rows); });
  Matrix<float> total;
  size_t next = 0;
  samples.kernel().for_terms([&](KernelTerm term) {
    term.kernel.origin.clear();
    const Kernel& k = term.kernel.function;
    const Data& other = columns.at(next++);
    Matrix<float> values = term.rows.key() == other.key() ? own_values(term, context)
                           : term.kernel.precomputed
                               ? given_values(term.rows, other, context)
                               : k.shaped(k.sums(k.embedded(term.rows.stored(context)),
                                                 k.embedded(other.stored(context))));
    if (term.weight != 1) simd::scale(values.flat(), static_cast<float>(term.weight));
    if (next > 1) add_weighted(values, 1, total);
    total = std::move(values);
  });
  return total;
}

}  // namespace mercer
