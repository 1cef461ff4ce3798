#include "mercer/data/vectors.h"

#include "mercer/data/descriptor_set.h"
#include "mercer/linalg/product.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

/// Consecutive rows are read in place.
SharedMatrix rows_of(const SharedMatrix& x, const Indices& rows) {
  if (rows.empty() || rows != index_range(rows[0], rows[0] + rows.size()))
    return share(pick_rows(*x, rows));
  const SharedMatrix run = Matrix<float>::borrowing(x->row(rows[0]).data(), rows.size(), x->cols());
  return {std::make_shared<std::pair<SharedMatrix, SharedMatrix>>(x, run), run.get()};
}

void require_no_overflow(std::span<const float> features) {
  require(std::isfinite(simd::largest_magnitude(features)),
          "the features overflow; the data needs scaling");
}

}  // namespace

Matrix<float> unshare(SharedMatrix matrix) {
  const SharedMatrix last = std::move(matrix);
  if (last.use_count() == 1 && !last->borrowed())
    return std::move(const_cast<Matrix<float>&>(*last));
  return to_matrix<float>(*last);
}

size_t Vectors::size() const {
  if (picked_) return picked_->size();
  return floats_ ? floats_->rows() : bytes_ ? bytes_->rows() : lazy_.size();
}

size_t Vectors::width() const {
  return floats_ ? floats_->cols() : bytes_ ? bytes_->cols() : items()[0].flat().size();
}

bool Vectors::fit_as_matrix() const {
  return floats_ || size() * width() * sizeof(float) <= memory_budget() / 4;
}

Vectors Vectors::picked(const Indices& rows) const {
  if (rows.size() == size() && rows == all_indices(rows.size())) return *this;
  Vectors part = *this;
  part.picked_ = std::make_shared<const Indices>(picked_ ? pick(*picked_, rows) : rows);
  return part;
}

Vectors Vectors::gathered() const { return bytes_ ? Vectors(bytes()) : Vectors(matrix()); }

Vectors Vectors::lasting() const {
  const Vectors rows = gathered();
  return rows.floats_ && rows.floats_->borrowed() ? share(to_matrix<float>(*rows.floats_)) : rows;
}

VectorSet Vectors::items() const {
  VectorSet all = lazy_;
  if (floats_)
    all = {floats_->rows(),
           [x = floats_](size_t i) { return Matrix<float>(x->row_range(i, i + 1)); }};
  if (bytes_) all = {bytes_->rows(), [x = bytes_](size_t i) { return x->restored(i, i + 1); }};
  return picked_ ? all.picked(*picked_) : all;
}

std::span<const float> Vectors::row(size_t i, Matrix<float>& scratch) const {
  const size_t place = picked_ ? (*picked_)[i] : i;
  if (floats_) return floats_->row(place);
  scratch = bytes_ ? bytes_->restored(place, place + 1) : lazy_[place];
  return scratch.flat();
}

SharedMatrix Vectors::matrix(const Progress& progress) const {
  if (floats_) return picked_ ? rows_of(floats_, *picked_) : floats_;
  return share(bytes_ ? bytes()->restored(0, size()) : collect_rows(items(), progress));
}

void Vectors::for_batches(const std::function<void(size_t, ConstView<float>)>& visit) const {
  const size_t batch = bytes_ ? 48 : 960;  // Restored rows are used while still in the cache.
  for (size_t begin = 0; begin < size(); begin += batch) {
    const size_t end = std::min(size(), begin + batch);
    if (picked_ || !in_memory()) {
      visit(begin, *picked(index_range(begin, end)).matrix());
    } else {
      visit(begin, floats_ ? floats_->row_range(begin, end) : bytes_->restored(begin, end));
    }
  }
}

SharedMatrix Vectors::changed(const std::function<void(View<float>)>& change) const {
  const size_t cols = width();
  require_rows_fit(size(), cols * sizeof(float), text("vectors of ", cols, " values"));
  auto all = Matrix<float>::uninitialized(size(), cols);
  parallel_ranges(size(), rows_per_task(cols), [&](size_t begin, size_t end) {
    Matrix<float> scratch;
    for (size_t i = begin; i < end; ++i) std::ranges::copy(row(i, scratch), all.row(i).data());
    change(all.row_range(begin, end));
    require_no_overflow(all.flat().subspan(begin * cols, (end - begin) * cols));
  });
  return share(std::move(all));
}

SharedQuantized Vectors::bytes() const {
  if (!bytes_ || !picked_) return bytes_;
  return std::make_shared<const QuantizedMatrix>(bytes_->picked(*picked_));
}

Matrix<float> Vectors::combinations(ConstView<float> v) const {
  return bytes_ ? bytes()->combinations(v) : product(v, *matrix());
}

Matrix<float> Vectors::projections(ConstView<float> v) const {
  return bytes_ ? bytes()->projections(v)
                : to_matrix(transposed(product(*matrix(), transposed(v))));
}

std::vector<float> Vectors::dominant_offset() const {
  return bytes_ ? std::vector<float>() : mercer::dominant_offset(*matrix());
}

void visit_rows(const Vectors& x, size_t begin, size_t end, size_t width, Meter& meter,
                const std::function<void(size_t, std::span<const float>)>& take) {
  const size_t grain = std::clamp<size_t>((end - begin) / 128, 1, 32);
  parallel_while_room(divide_up(end - begin, grain), [&](size_t task) {
    const size_t first = begin + task * grain, last = std::min(end, first + grain);
    for (size_t i = first; i < last; ++i) {
      Matrix<float> scratch;
      const std::span<const float> row = x.row(i, scratch);
      require(row.size() == width, "image ", i + 1, " gives ", row.size(),
              " values but image 1 gives ", width,
              "; resize the images alike, or encode the descriptors with bow or fisher");
      require_no_overflow(row);
      take(i, row);
    }
    meter.advance(last - first);
  });
}

}  // namespace mercer
