#include "mercer/linalg/eigen.h"

#include "householder.h"
#include "mercer/linalg/rows.h"
#include "tridiagonal.h"

namespace mercer {
namespace {

/// Q^T A Q = T, with the vectors of Q's reflections left in A's rows, right of the diagonal.
template <class T>
class Reduction {
 public:
  explicit Reduction(View<T> a)
      : diagonal(a.rows()), beside(a.rows() - 1), taus(a.rows() - 1), a_(a), n_(a.rows()) {
    for (size_t begin = 0; begin < n_; begin += panel) {
      const size_t end = std::min(n_, begin + panel), rest = n_ - end;
      for (size_t k = begin; k < end; ++k) eliminate(k, k - begin);
      if (rest == 0) break;
      for (size_t i = 0; i < 2 * panel; ++i)
        std::copy_n(&pending_(i ^ 1, end), rest, swapped_.row(i).data());
      multiply(transposed(pending_.block(0, end, 2 * panel, rest)),
               swapped_.block(0, 0, 2 * panel, rest), a_.block(end, end, rest, rest),
               {.scale = -1, .accumulate = true, .upper_only = true});
    }
  }

  std::vector<double> diagonal, beside;
  std::vector<T> taus;

 private:
  static constexpr size_t panel = 32;
  static constexpr size_t most_parts = 8;

  /// Reflection k turns A into A - v w^T - w v^T. A panel's pairs v, w wait in `pending_` and
  /// reach the rest of A together, in one product.
  void eliminate(size_t k, size_t waiting) {
    const std::span<T> row = a_.row(k);
    for (size_t i = 0; i < 2 * waiting; ++i)
      simd::add_scaled(row.subspan(k), -pending_(i ^ 1, k), pending_.row(i).subspan(k));
    diagonal[k] = row[k];
    std::fill_n(row.data(), k + 1, T{});
    if (k + 1 == n_) return;

    const std::span<T> v = row.subspan(k + 1), w = pending_.row(2 * waiting + 1).subspan(k + 1);
    const Reflection<T> reflection = make_reflection(v);
    beside[k] = reflection.image;
    taus[k] = reflection.tau;
    multiply_trailing(k + 1, 2 * waiting, v, w);
    simd::scale(w, reflection.tau);
    simd::add_scaled(w, -reflection.tau / 2 * simd::dot(w, v), v);
    std::copy(v.begin(), v.end(), &pending_(2 * waiting, k + 1));
  }

  /// w = (A less the pending updates) v, from row and column `first` on. The parts have equal
  /// areas of the triangle, and their number depends on the size alone.
  void multiply_trailing(size_t first, size_t pending_rows, std::span<const T> v, std::span<T> w) {
    const size_t size = v.size(), parts = size < 256 ? 1 : size < 2048 ? 2 : most_parts;
    const auto boundary = [&](size_t part) {
      return size - static_cast<size_t>(size * std::sqrt(1 - static_cast<double>(part) / parts));
    };
    parallel_for(parts, [&](size_t part) {
      const std::span<T> sum = part == 0 ? w : partial_.row(part).first(size);
      std::fill(sum.begin(), sum.end(), T{});
      simd::reals<T>().symmetric_rows(&a_(first, first), a_.stride(), size, boundary(part),
                                      boundary(part + 1), v.data(), sum.data());
      for (size_t i = part; i < pending_rows; i += parts) {
        simd::add_scaled(sum, -simd::dot(v, pending_.row(i ^ 1).subspan(first)),
                         pending_.row(i).subspan(first));
      }
    });
    for (size_t part = 1; part < parts; ++part) simd::add_scaled(w, 1, partial_.row(part));
  }

  View<T> a_;
  size_t n_;
  Matrix<T> pending_ = Matrix<T>::uninitialized(2 * panel, n_);
  Matrix<T> swapped_ = Matrix<T>::uninitialized(2 * panel, n_);
  Matrix<T> partial_ = Matrix<T>::uninitialized(most_parts, n_);
};

/// A power of two near the largest element, to divide by: the solver's tolerances are absolute.
template <class T>
T magnitude_of(const Matrix<T>& a) {
  T largest = 0;
  for (const T x : a.flat()) {
    require(std::isfinite(x), "cannot find the eigenvalues of a matrix that is not finite");
    largest = std::max(largest, std::abs(x));
  }
  return std::isnormal(largest) ? std::ldexp(T{1}, std::ilogb(largest)) : 1;
}

}  // namespace

template <class T>
Eigenpairs<T> symmetric_eigen(Matrix<T> a, const PairCount<T>& wanted) {
  const size_t n = a.rows();
  require(n == a.cols() && n > 0, "eigenvalues need a square matrix");
  const T magnitude = magnitude_of(a);
  simd::scale(a.flat(), 1 / magnitude);
  Reduction<T> reduction(a);
  Eigenpairs<T> pairs = tridiagonal_eigen<T>(reduction.diagonal, reduction.beside);
  simd::scale(pairs.values, magnitude);

  const size_t count = wanted ? std::min(n, wanted(pairs.values)) : n;
  pairs.values.resize(count);
  pairs.vectors.reshape(count, n);
  reflect_rows_backwards<T>(a.block(0, 1, n - 1, n - 1), reduction.taus,
                            pairs.vectors.block(0, 1, count, n - 1));
  fix_signs<T>(pairs.vectors);
  return pairs;
}

Matrix<float> matrix_function(const Eigenpairs<double>& pairs,
                              const std::function<double(double)>& f) {
  Matrix<double> scaled = pairs.vectors;
  for (size_t i = 0; i < scaled.rows(); ++i) simd::scale(scaled.row(i), f(pairs.values[i]));
  return Matrix<float>(product(transposed(pairs.vectors), scaled).view());
}

template Eigenpairs<float> symmetric_eigen(Matrix<float>, const PairCount<float>&);
template Eigenpairs<double> symmetric_eigen(Matrix<double>, const PairCount<double>&);

}  // namespace mercer
