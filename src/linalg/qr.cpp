#include "mercer/linalg/qr.h"

#include "householder.h"

namespace mercer {

template <class T>
Qr<T> qr(Matrix<T> vectors) {
  constexpr size_t panel = 16;
  const size_t count = vectors.rows(), length = vectors.cols();
  require(count <= length, "QR cannot make ", count, " orthonormal vectors of length ", length);
  Qr<T> result{Matrix<T>(count, length), Matrix<T>(count, count)};
  std::vector<T> taus(count);

  for (size_t begin = 0; begin < count; begin += panel) {
    const size_t end = std::min(count, begin + panel);
    for (size_t k = begin; k < end; ++k) {
      for (size_t i = 0; i < k; ++i) result.r(i, k) = std::exchange(vectors(k, i), T{});
      const std::span<T> v = vectors.row(k).subspan(k);
      const Reflection<T> reflection = make_reflection(v);
      taus[k] = reflection.tau;
      result.r(k, k) = reflection.image;
      result.basis(k, k) = 1;
      for (size_t i = k + 1; i < end; ++i) {
        const std::span<T> x = vectors.row(i).subspan(k);
        simd::add_scaled(x, -reflection.tau * simd::dot(x, v), v);
      }
    }
    reflect_rows<T>(vectors.block(begin, begin, end - begin, length - begin), &taus[begin],
                    vectors.block(end, begin, count - end, length - begin), false);
  }
  reflect_rows_backwards<T>(vectors, taus, result.basis);
  return result;
}

template Qr<float> qr(Matrix<float>);
template Qr<double> qr(Matrix<double>);

}  // namespace mercer
