#include "mercer/linalg/cholesky.h"

#include "mercer/core/parallel.h"
#include "mercer/linalg/product.h"

namespace mercer {
namespace {

constexpr size_t smallest_split = 16;
constexpr size_t columns_per_task = 256;

/// U = [first, corner; 0, second]
template <class T>
struct Halves {
  explicit Halves(View<T> u)
      : cut(round_up(u.rows() / 2, smallest_split)),
        rest(u.rows() - cut),
        first(u.block(0, 0, cut, cut)),
        corner(u.block(0, cut, cut, rest)),
        second(u.block(cut, cut, rest, rest)) {}
  size_t cut, rest;
  View<T> first, corner, second;
};

template <class T>
void forward(ConstView<T> u, View<T> b) {
  if (u.rows() <= smallest_split) {
    for (size_t i = 0; i < u.rows(); ++i) {
      for (size_t k = 0; k < i; ++k) simd::add_scaled(b.row(i), -u(k, i), b.row(k));
      simd::scale(b.row(i), 1 / u(i, i));
    }
    return;
  }
  const Halves halves(u);
  const View<T> top = b.row_range(0, halves.cut), bottom = b.row_range(halves.cut, b.rows());
  forward(halves.first, top);
  multiply(transposed(halves.corner), top, bottom, subtract_from);
  forward(halves.second, bottom);
}

template <class T>
void backward(ConstView<T> u, View<T> b) {
  if (u.rows() <= smallest_split) {
    for (size_t i = u.rows(); i-- > 0;) {
      for (size_t k = i + 1; k < u.rows(); ++k) simd::add_scaled(b.row(i), -u(i, k), b.row(k));
      simd::scale(b.row(i), 1 / u(i, i));
    }
    return;
  }
  const Halves halves(u);
  const View<T> top = b.row_range(0, halves.cut), bottom = b.row_range(halves.cut, b.rows());
  backward(halves.second, bottom);
  multiply(halves.corner, bottom, top, subtract_from);
  backward(halves.first, top);
}

template <class T>
void solve_by_columns(void (*solve)(ConstView<T>, View<T>), ConstView<T> u, View<T> b) {
  require(u.rows() == u.cols() && u.rows() == b.rows(), "a triangular system's sizes disagree");
  parallel_ranges(b.cols(), columns_per_task, [&](size_t begin, size_t end) {
    solve(u, b.block(0, begin, b.rows(), end - begin));
  });
}

template <class T>
bool factor(View<T> a) {
  if (a.rows() <= smallest_split) {
    for (size_t i = 0; i < a.rows(); ++i) {
      if (!(a(i, i) > 0)) return false;
      simd::scale(a.row(i).subspan(i), 1 / std::sqrt(a(i, i)));
      for (size_t k = i + 1; k < a.rows(); ++k)
        simd::add_scaled(a.row(k).subspan(k), -a(i, k), a.row(i).subspan(k));
    }
    return true;
  }
  const Halves halves(a);
  if (!factor(halves.first)) return false;
  solve_transposed_upper<T>(halves.first, halves.corner);
  multiply(transposed(halves.corner), halves.corner, halves.second,
           {.scale = -1, .accumulate = true, .upper_only = true});
  return factor(halves.second);
}

}  // namespace

template <class T>
bool cholesky(View<T> a) {
  require(a.rows() == a.cols(), "Cholesky needs a square matrix");
  if (!factor(a)) return false;
  for (size_t i = 0; i < a.rows(); ++i) std::fill_n(a.row(i).data(), i, T{});
  return true;
}

void factor_with_ridge(View<float> a, double lambda, std::string_view refusal) {
  for (size_t i = 0; i < a.rows(); ++i) a(i, i) += static_cast<float>(lambda);
  require(cholesky(a), refusal);
}

template <class T>
void solve_transposed_upper(ConstView<T> u, View<T> b) {
  solve_by_columns(forward<T>, u, b);
}

template <class T>
void solve_upper(ConstView<T> u, View<T> b) {
  solve_by_columns(backward<T>, u, b);
}

template <class T>
Matrix<T> inverse_transposed_upper(ConstView<T> u) {
  auto inverse = Matrix<T>::identity(u.rows());
  parallel_ranges(u.rows(), columns_per_task, [&](size_t begin, size_t end) {
    const size_t rest = u.rows() - begin;  // Above the diagonal the zeros stay.
    forward(u.block(begin, begin, rest, rest), inverse.block(begin, begin, rest, end - begin));
  });
  return inverse;
}

template bool cholesky(View<float>);
template bool cholesky(View<double>);
template void solve_transposed_upper(ConstView<float>, View<float>);
template void solve_transposed_upper(ConstView<double>, View<double>);
template void solve_upper(ConstView<float>, View<float>);
template void solve_upper(ConstView<double>, View<double>);
template Matrix<float> inverse_transposed_upper(ConstView<float>);
template Matrix<double> inverse_transposed_upper(ConstView<double>);

}  // namespace mercer
