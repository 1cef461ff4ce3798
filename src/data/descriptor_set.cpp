#include "mercer/data/descriptor_set.h"

#include "mercer/data/vectors.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

size_t checked_height(Shape shape, size_t window, size_t step, std::string_view what) {
  require(window > 0 && step > 0, "the size and step of ", what, " must be positive");
  require(std::min(shape.height, shape.width) >= window, "an image of ", shape.height, 'x',
          shape.width, " is smaller than ", what, " of ", window, 'x', window);
  return shape.height;
}

}  // namespace

WindowGrid::WindowGrid(Shape shape, size_t window, size_t step, std::string_view what)
    : down(checked_height(shape, window, step, what), window, step),
      across(shape.width, window, step) {}

DescriptorSet::DescriptorSet(Matrix<float> descriptors)
    : values(std::move(descriptors)), x(size(), 0.5F), y(size(), 0.5F) {}

DescriptorSet::DescriptorSet(const WindowGrid& grid, size_t dimension)
    : DescriptorSet(uninitialized(grid, dimension)) {
  std::ranges::fill(values.flat(), 0);
}

DescriptorSet DescriptorSet::uninitialized(const WindowGrid& grid, size_t dimension) {
  DescriptorSet set;
  set.values = Matrix<float>::uninitialized(grid.size(), dimension);
  set.x.resize(grid.size());
  set.y.resize(grid.size());
  const size_t columns = set.grid_columns = grid.across.count;
  for (size_t j = 0; j < columns; ++j) set.x[j] = grid.across.centre(j);
  for (size_t i = 0; i < grid.down.count; ++i) {
    if (i > 0) std::copy_n(set.x.begin(), columns, &set.x[i * columns]);
    std::fill_n(&set.y[i * columns], columns, grid.down.centre(i));
  }
  return set;
}

void DescriptorSet::append(const DescriptorSet& other) {
  require(dimension() == other.dimension(), "descriptors of different lengths cannot share a set");
  auto both = Matrix<float>::uninitialized(size() + other.size(), dimension());
  std::ranges::copy(other.values.flat(), std::ranges::copy(values.flat(), both.data()).out);
  values = std::move(both);
  x.insert(x.end(), other.x.begin(), other.x.end());
  y.insert(y.end(), other.y.begin(), other.y.end());
  grid_columns = 0;
}

Matrix<float> with_mirror_descriptors(const DescriptorSet& grid, const Reflection& reflect) {
  const size_t columns = grid.grid_columns;
  require(columns > 0, "only descriptors on a single grid can be added to their mirror images");
  Matrix<float> sums = reflect(grid.values);
  for (size_t t = 0; t < grid.size(); ++t) {
    const size_t opposite = t - t % columns + (columns - 1 - t % columns);
    if (t < opposite) std::ranges::swap_ranges(sums.row(t), sums.row(opposite));
    simd::add_scaled(sums.row(t), 1, grid.values.row(t));
  }
  return sums;
}

Matrix<float> sample_descriptors(const DescriptorSets& sets, size_t count, uint64_t seed) {
  require(sets.size() > 0, "there are no images to learn from");
  Indices order = all_indices(sets.size());
  Random(seed).shuffle(order);
  // Extraction is the cost, so no more images are opened than variety calls for.
  constexpr size_t varied_descriptors = 2'000'000;
  const DescriptorSet opener = sets[order[0]];
  const size_t enough =
      std::clamp<size_t>(std::min(count / 16, varied_descriptors / (opener.size() + 1)), 250, 1000);
  const size_t batch = std::min(sets.size(), enough), quota = divide_up(count, batch);
  std::vector<Matrix<float>> parts;
  Indices starts{0};  // of each part in the sample
  while (starts.back() < count && parts.size() < sets.size()) {
    const size_t first = parts.size();
    parts.resize(std::min(sets.size(), first + batch));
    parallel_while_room(parts.size() - first, [&](size_t i) {
      const DescriptorSet set = first + i == 0 ? opener : sets[order[first + i]];
      parts[first + i] =
          pick_rows(set.values, Random(seed, first + i + 1).sample(set.size(), quota));
    });
    for (size_t i = first; i < parts.size(); ++i) starts.push_back(starts.back() + parts[i].rows());
  }
  require(starts.back() > 0, "the training images have no descriptors to learn from");
  auto sample = Matrix<float>::uninitialized(std::min(starts.back(), count), parts[0].cols());
  parallel_for(parts.size(), [&](size_t i) {
    require(parts[i].cols() == sample.cols(), "the images' descriptors differ in length");
    const View<float> place =
        sample.row_range(std::min(starts[i], count), std::min(starts[i + 1], count));
    std::copy_n(parts[i].data(), place.rows() * place.cols(), place.data());
  });
  return sample;
}

Matrix<float> collect_rows(const LazySet<Matrix<float>>& items, const Progress& progress,
                           std::string_view task) {
  if (items.size() == 0) return {};
  const Matrix<float> first = items[0];
  const LazySet<Matrix<float>> once(items.size(),
                                    [&](size_t i) { return i == 0 ? first : items[i]; });
  const size_t width = first.flat().size();
  require_rows_fit(items.size(), width * sizeof(float), text("vectors of ", width, " values"));
  auto rows = Matrix<float>::uninitialized(items.size(), width);
  Meter meter(progress, task, items.size());
  visit_rows(once, 0, items.size(), width, meter, [&](size_t i, std::span<const float> values) {
    std::ranges::copy(values, rows.row(i).data());
  });
  return rows;
}

Matrix<float> concatenate(const DescriptorSets& sets, const Progress& progress) {
  return collect_rows(sets.map([](DescriptorSet set) { return std::move(set.values); }), progress,
                      "descriptors");
}

}  // namespace mercer
