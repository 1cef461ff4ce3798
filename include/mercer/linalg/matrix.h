// Row-major matrices. A Matrix owns its elements; a View borrows a rectangle of them.
// Throughout mercer a row is a sample, a descriptor or an eigenvector.
#pragma once

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <memory>
#include <numeric>
#include <span>
#include <type_traits>
#include <utility>

#include "mercer/core/buffer.h"
#include "mercer/core/error.h"

namespace mercer {

template <class T>
class View {
 public:
  View() = default;
  View(T* data, size_t rows, size_t cols, size_t stride)
      : data_(data), rows_(rows), cols_(cols), stride_(stride) {}
  View(T* data, size_t rows, size_t cols) : View(data, rows, cols, cols) {}
  operator View<const T>() const
    requires(!std::is_const_v<T>)
  {
    return {data_, rows_, cols_, stride_};
  }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] size_t rows() const { return rows_; }
  [[nodiscard]] size_t cols() const { return cols_; }
  [[nodiscard]] size_t stride() const { return stride_; }
  T& operator()(size_t i, size_t j) const { return data_[i * stride_ + j]; }
  [[nodiscard]] std::span<T> row(size_t i) const { return {data_ + i * stride_, cols_}; }
  [[nodiscard]] View block(size_t top, size_t left, size_t height, size_t width) const {
    return {height * width == 0 ? data_ : &(*this)(top, left), height, width, stride_};
  }
  [[nodiscard]] View row_range(size_t begin, size_t end) const {
    return block(begin, 0, end - begin, cols_);
  }

 private:
  T* data_ = nullptr;
  size_t rows_ = 0, cols_ = 0, stride_ = 0;
};

template <class T>
using ConstView = View<const T>;

template <class T>
class Matrix {
 public:
  Matrix() = default;
  Matrix(const Matrix& other) : Matrix(uninitialized(other.rows_, other.cols_)) {
    std::ranges::copy(other.values_, data());
  }
  Matrix(Matrix&& other) noexcept { swap(other); }
  Matrix& operator=(Matrix other) noexcept {
    swap(other);
    return *this;
  }
  ~Matrix() = default;

  Matrix(size_t rows, size_t cols, T value = 0) : Matrix(uninitialized(rows, cols)) {
    std::fill(values_.begin(), values_.end(), value);
  }
  Matrix(std::initializer_list<std::initializer_list<T>> rows)
      : Matrix(rows.size(), rows.begin()->size()) {
    T* next = data();
    for (const auto& values : rows) {
      require(values.size() == cols_, "the rows of a matrix must be equally long");
      next = std::copy(values.begin(), values.end(), next);
    }
  }
  /// A copy, converted to T.
  template <class U>
  explicit Matrix(View<U> source) : Matrix(uninitialized(source.rows(), source.cols())) {
    for (size_t i = 0; i < rows_; ++i) std::copy_n(source.row(i).data(), cols_, row(i).data());
  }

  /// For a caller that writes every element.
  static Matrix uninitialized(size_t rows, size_t cols) {
    require(cols == 0 || rows <= PTRDIFF_MAX / sizeof(T) / cols, "a matrix is too large");
    Matrix matrix;
    matrix.storage_ = Buffer<T>(rows * cols);
    matrix.values_ = {matrix.storage_.data(), rows * cols};
    matrix.reshape(rows, cols);
    return matrix;
  }

  /// Reads a caller's array in place, so it must not outlive that. A copy of it owns its elements.
  static std::shared_ptr<const Matrix> borrowing(const T* values, size_t rows, size_t cols) {
    const auto matrix = std::make_shared<Matrix>();
    matrix->values_ = {const_cast<T*>(values), rows * cols};
    matrix->reshape(rows, cols);
    return matrix;
  }

  static Matrix identity(size_t size) {
    Matrix matrix(size, size);
    for (size_t i = 0; i < size; ++i) matrix(i, i) = 1;
    return matrix;
  }

  [[nodiscard]] size_t rows() const { return rows_; }
  [[nodiscard]] size_t cols() const { return cols_; }
  [[nodiscard]] bool empty() const { return values_.empty(); }
  [[nodiscard]] bool borrowed() const { return values_.data() != storage_.data(); }
  T* data() { return values_.data(); }
  [[nodiscard]] const T* data() const { return values_.data(); }
  /// All elements, row after row.
  std::span<T> flat() { return values_; }
  [[nodiscard]] std::span<const T> flat() const { return values_; }
  T& operator()(size_t i, size_t j) { return values_[i * cols_ + j]; }
  const T& operator()(size_t i, size_t j) const { return values_[i * cols_ + j]; }
  std::span<T> row(size_t i) { return view().row(i); }
  [[nodiscard]] std::span<const T> row(size_t i) const { return view().row(i); }

  View<T> view() { return {data(), rows_, cols_}; }
  [[nodiscard]] ConstView<T> view() const { return {data(), rows_, cols_}; }
  operator View<T>() { return view(); }
  operator ConstView<T>() const { return view(); }
  View<T> block(size_t top, size_t left, size_t height, size_t width) {
    return view().block(top, left, height, width);
  }
  [[nodiscard]] ConstView<T> block(size_t top, size_t left, size_t height, size_t width) const {
    return view().block(top, left, height, width);
  }
  View<T> row_range(size_t begin, size_t end) { return view().row_range(begin, end); }
  [[nodiscard]] ConstView<T> row_range(size_t begin, size_t end) const {
    return view().row_range(begin, end);
  }

  /// Reads the leading elements under another shape; any others are dropped.
  void reshape(size_t rows, size_t cols) {
    require(rows * cols <= values_.size(), "reshaping cannot add elements");
    values_ = values_.first(rows * cols);
    rows_ = rows;
    cols_ = cols;
  }

  bool operator==(const Matrix& other) const {
    return rows_ == other.rows_ && cols_ == other.cols_ &&
           std::ranges::equal(values_, other.values_);
  }

 private:
  void swap(Matrix& other) noexcept {
    storage_.swap(other.storage_);
    std::swap(values_, other.values_);
    std::swap(rows_, other.rows_);
    std::swap(cols_, other.cols_);
  }

  Buffer<T> storage_;
  std::span<T> values_;
  size_t rows_ = 0, cols_ = 0;
};

/// A factor of a product: a matrix, read as it is or transposed.
template <class T>
struct Factor {
  Factor(ConstView<T> matrix, bool is_transposed = false)
      : stored(matrix), flipped(is_transposed) {}
  Factor(View<T> matrix) : stored(matrix) {}
  Factor(const Matrix<T>& matrix) : stored(matrix.view()) {}

  [[nodiscard]] size_t rows() const { return flipped ? stored.cols() : stored.rows(); }
  [[nodiscard]] size_t cols() const { return flipped ? stored.rows() : stored.cols(); }
  [[nodiscard]] Factor block(size_t top, size_t left, size_t height, size_t width) const {
    if (!flipped) return stored.block(top, left, height, width);
    // NOLINTNEXTLINE(readability-suspicious-call-argument)
    return {stored.block(left, top, width, height), true};
  }

  ConstView<T> stored;
  bool flipped = false;
};

template <class T>
Factor<T> transposed(const Matrix<T>& matrix) {
  return {matrix.view(), true};
}

template <class T>
Factor<std::remove_const_t<T>> transposed(View<T> matrix) {
  return {matrix, true};
}

}  // namespace mercer
