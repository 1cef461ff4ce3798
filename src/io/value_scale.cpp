#include "mercer/io/value_scale.h"

#include "mercer/core/parallel.h"
#include "mercer/simd/simd.h"

namespace mercer {
namespace {

/// Several rows show the size of an input's values, and many show how they are distributed.
constexpr size_t several_rows = 8, many_rows = 30;

struct Moments {
  double count = 0, sum = 0, squares = 0;
  float low = HUGE_VALF, high = -HUGE_VALF;
  bool whole = true;

  Moments() = default;
  explicit Moments(std::span<const float> values) {
    const simd::Summary all = simd::routines().summary(values.data(), values.size());
    add(values.size(), all.sum, all.squares, all.low, all.high);
    whole = all.whole;
  }

  void add(float value) { add(1, value, double{value} * value, value, value); }
  void add(const Moments& more) {
    add(more.count, more.sum, more.squares, more.low, more.high);
    whole = whole && more.whole;
  }
  [[nodiscard]] double mean() const { return sum / count; }
  [[nodiscard]] double deviation() const {
    return std::sqrt(std::max(0.0, squares / count - mean() * mean()));
  }

 private:
  void add(double values, double total, double total_squares, float least, float most) {
    count += values;
    sum += total;
    squares += total_squares;
    low = std::min(low, least);
    high = std::max(high, most);
  }
};

ValueScale measure(size_t count, const std::function<Moments(size_t)>& row) {
  const size_t step = divide_up(count, 200);
  std::vector<Moments> rows(divide_up(count, step));
  parallel_while_room(rows.size(), [&](size_t i) { rows[i] = row(i * step); });
  Moments all, means;
  std::vector<double> levels;
  for (const Moments& one : rows) {
    all.add(one);
    means.add(static_cast<float>(one.mean()));
    levels.push_back(std::sqrt(one.squares / one.count));
  }
  std::ranges::sort(levels);
  ValueScale scale;
  scale.mean = all.mean();
  scale.deviation = all.deviation();
  scale.low = all.low;
  scale.high = all.high;
  scale.level = levels[(levels.size() - 1) / 2];
  scale.mean_deviation = means.deviation();
  scale.whole = all.whole;
  return scale;
}

/// As pixels are after a mean was subtracted.
bool is_centred(const ValueScale& scale) {
  return scale.low < 0 && scale.mean < (scale.is_signed() ? 1 : 0.1) * scale.deviation;
}

}  // namespace

ValueScale::ValueScale(const Matrix<float>& rows)
    : ValueScale(measure(rows.rows(), [&](size_t i) { return Moments(rows.row(i)); })) {}

ValueScale::ValueScale(const ImageSet& images)
    : ValueScale(measure(images.size(), [&](size_t i) { return Moments(images[i].flat()); })) {}

bool ValueScale::is_bytes() const {
  const bool dark = whole && low >= 0 && high >= 2;
  return (dark || (mean > 1 && high >= 2 && !is_signed())) && mean < 256 && deviation < 140;
}

bool ValueScale::contradicts(const ValueScale& training, size_t rows, bool images) const {
  const double peak = std::max(-training.low, training.high);
  if (peak == 0) return false;
  if (!images) return rows >= several_rows && level > 20 * peak;

  const bool newly_centred = !training.is_signed() && is_centred(*this) &&
                             low < std::min(2 * training.low, 0.0) - 0.02 * peak;
  // One bright image in [-1, 1] has no negative pixel. Many have, and so has each whitened one.
  const bool each_was_centred =
      std::abs(training.mean) + training.mean_deviation < 0.1 * training.deviation;
  const bool not_centred =
      is_centred(training) && low >= 0 && deviation > 0 && (each_was_centred || rows >= many_rows);
  const bool larger = (rows >= several_rows || (whole && !training.whole)) && high > peak &&
                      training.level > 0 && level > 20 * training.level;
  return level > 8 * std::max(peak, 1.0) || larger || newly_centred || not_centred;
}

bool ValueScale::is_far_from(const ValueScale& training, size_t rows) const {
  return level > 20 * std::max(-training.low, training.high) ||
         (rows >= several_rows && level > 0 && 20 * level < training.level);
}

}  // namespace mercer
