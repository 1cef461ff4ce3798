#include "mercer/kernels/gram.h"

#include "mercer/linalg/rows.h"

namespace mercer {

struct Gram::Owned {
  Kernel kernel;
  Vectors rows;
  Once<Vectors> gathered;  ///< for work on all of them
  Lookup among;
};

Gram::Gram(const SharedMatrix& values)
    : size_(values->rows()), values_([values] { return values; }) {
  require(size_ == this->values().cols(), "a Gram matrix must be square, not ", size_, " x ",
          this->values().cols());
}

Gram::Gram(size_t size, const Blocks& blocks)
    : size_(size),
      blocks_([blocks](const Indices& rows, const Indices& cols) {
        Matrix<float> k = blocks(rows, cols);
        require(k.rows() == rows.size() && k.cols() == cols.size() && all_finite(k),
                "the kernel must give a finite block of ", rows.size(), " x ", cols.size());
        return k;
      }),
      values_([size, checked = blocks_] {
        require_square_fits(size, 1, "the Gram matrix");
        return share(checked(all_indices(size), all_indices(size)));
      }) {}

Gram::Gram(const Kernel& kernel, ConstView<float> x)
    : Gram(kernel, kernel.embedded(share(to_matrix<float>(x)))) {}

Gram::Gram(const Kernel& kernel, const Vectors& embedded, std::function<SharedMatrix()> whole,
           Lookup among)
    : size_(embedded.size()),
      blocks_([kernel, embedded](const Indices& rows, const Indices& cols) {
        return kernel.shaped(kernel.sums(embedded.picked(rows), embedded.picked(cols)));
      }),
      values_(whole ? std::move(whole)
                    : [kernel, embedded] { return share(kernel.shaped(kernel.sums(embedded))); }),
      owned_(std::make_shared<Owned>(
          Owned{kernel, embedded, Once<Vectors>([embedded] { return embedded.gathered(); }),
                std::move(among)})) {}

// Ridge holds two more matrices of the same size.
bool Gram::fits(size_t size) { return size * size * sizeof(float) <= memory_budget() / 4; }

Matrix<float> Gram::block(const Indices& rows, const Indices& cols) const {
  return stored() ? pick_block(values(), rows, cols) : blocks_(rows, cols);
}

Matrix<float> Gram::rows(const Indices& wanted) const {
  if (!owned_ || stored()) return block(wanted, all_indices(size_));
  const Vectors& x = owned_->gathered();
  return owned_->kernel.shaped(owned_->kernel.sums(x.picked(wanted), x));
}

Gram Gram::subset(const Indices& samples) const {
  if (samples == all_indices(size_)) return *this;
  if (stored()) return Gram(block(samples, samples));
  if (owned_) return {owned_->kernel, owned_->rows.picked(samples)};
  return {samples.size(), [samples, blocks = blocks_](const Indices& rows, const Indices& cols) {
            return blocks(pick(samples, rows), pick(samples, cols));
          }};
}

Gram Gram::stored_subset(const Indices& samples) const {
  if (!stored() && owned_ && owned_->among) return Gram(owned_->among(samples));
  static_cast<void>(values());
  return subset(samples);
}

const Vectors* Gram::features() const {
  return owned_ && owned_->kernel.is_linear() ? &owned_->rows : nullptr;
}

void Gram::require_informative() const {
  const Indices sample = Random(0).sample(size(), 256);
  const Matrix<float> k = block(sample, sample);
  const auto [low, high] = std::ranges::minmax(k.flat());
  require(high - low > 1e-5F * std::abs(high), "the kernel gives nearly the same value, ", high,
          ", for all pairs of rows: either they do not differ, or the data needs scaling (put "
          "`standardize` before the kernel, or leave its width at auto)");
}

}  // namespace mercer
