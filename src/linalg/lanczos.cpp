#include <optional>

#include "mercer/linalg/eigen.h"
#include "mercer/linalg/product.h"
#include "mercer/linalg/qr.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

constexpr size_t krylov_block = 64;

/// An orthonormal basis Q of a block Krylov space of A, and the projection Q A Q^T.
class KrylovSpace {
 public:
  KrylovSpace(ConstView<float> a, size_t capacity)
      : a_(a),
        basis_(Matrix<float>::uninitialized(capacity + krylov_block, a.rows())),
        projected_(capacity, capacity) {
    Random random(0);
    auto start = Matrix<float>::uninitialized(krylov_block, a.rows());
    for (float& x : start.flat()) x = static_cast<float>(random.uniform(-1, 1));
    copy<float>(qr(std::move(start)).basis, basis_.row_range(0, krylov_block));
  }

  [[nodiscard]] size_t size() const { return size_; }

  void grow() {
    const size_t newest = size_;
    size_ += krylov_block;
    // A is symmetric, and as the left factor it needs no packing.
    const Matrix<float> image =
        to_matrix(transposed(product(a_, transposed(basis_.row_range(newest, size_)))));
    // In exact arithmetic only the last two blocks overlap the image.
    Matrix<float> rest = image;
    const size_t recent = newest - std::min(newest, krylov_block);
    copy<float>(remove_overlap(rest, recent),
                projected_.block(recent, newest, size_ - recent, krylov_block));
    rest = qr(std::move(rest)).basis;
    // Where the space had run out, QR made up directions, and those need a second cleaning.
    for (int pass = 0; pass < 3; ++pass) {
      const float overlap = simd::norm(remove_overlap(rest, 0).flat());
      if (overlap > 1e-3F) rest = qr(std::move(rest)).basis;
      if (overlap < 0.5F) break;
    }
    copy<float>(rest, basis_.row_range(size_, size_ + krylov_block));
    coupling_ = product(image, transposed(rest));
  }

  /// The eigenpairs of the projection.
  [[nodiscard]] Eigenpairs<float> ritz_pairs() const {
    Matrix<float> projection(projected_.block(0, 0, size_, size_));
    mirror_upper<float>(projection);
    return symmetric_eigen(std::move(projection));
  }

  /// The largest |A v - value v| among the first `count` Ritz pairs.
  [[nodiscard]] float residual(const Eigenpairs<float>& ritz, size_t count) const {
    return std::sqrt(simd::largest_magnitude(squared_row_norms(
        product(ritz.vectors.block(0, size_ - krylov_block, count, krylov_block), coupling_))));
  }

  [[nodiscard]] Eigenpairs<float> lift(Eigenpairs<float> ritz, size_t count) const {
    ritz.values.resize(count);
    ritz.vectors = product(ritz.vectors.row_range(0, count), basis_.row_range(0, size_));
    fix_signs<float>(ritz.vectors);
    return ritz;
  }

 private:
  Matrix<float> remove_overlap(Matrix<float>& rows, size_t from) const {
    const ConstView<float> known = basis_.row_range(from, size_);
    Matrix<float> overlap = product(known, transposed(rows));
    multiply(transposed(overlap), known, rows, subtract_from);
    return overlap;
  }

  ConstView<float> a_;
  Matrix<float> basis_, projected_;
  Matrix<float> coupling_;  ///< of the newest block's image with the next block
  size_t size_ = 0;
};

std::optional<Eigenpairs<float>> lanczos(ConstView<float> a, const PairCount<float>& wanted,
                                         float tolerance) {
  const size_t capacity =
      a.rows() / 2 / krylov_block * krylov_block;  // Past this the full solver is quicker.
  const auto size_for = [&](size_t count) {
    return 2 * std::min(count, capacity) + 5 * krylov_block;
  };
  size_t target = size_for(wanted({}));
  if (target > capacity) return std::nullopt;
  KrylovSpace space(a, capacity);
  while (target <= capacity) {
    while (space.size() < target) space.grow();
    Eigenpairs<float> ritz = space.ritz_pairs();
    const size_t count = wanted(ritz.values);
    if (count <= space.size() &&
        space.residual(ritz, count) <= tolerance * simd::largest_magnitude(ritz.values)) {
      return space.lift(std::move(ritz), count);
    }
    target = std::max(size_for(count), space.size() * 9 / 8);
  }
  return std::nullopt;
}

}  // namespace

Eigenpairs<float> leading_eigen(ConstView<float> a, const PairCount<float>& wanted,
                                float tolerance) {
  require(a.rows() == a.cols(), "eigenvalues need a square matrix");
  if (auto pairs = lanczos(a, wanted, tolerance)) return std::move(*pairs);
  return symmetric_eigen(to_matrix<float>(a), wanted);
}

}  // namespace mercer
