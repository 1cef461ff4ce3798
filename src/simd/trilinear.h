// The histogram of a SIFT descriptor.
#pragma once

#include "vector.h"

namespace mercer::simd {
namespace {

inline void append_line(GradientVotes& gradients, const GradientLine& line) {
  const GradientVotes to = gradients;
  sweep<float>(line.count, [to, line](size_t j, size_t count) __attribute__((always_inline)) {
    store(to.dx + to.count + j,
          line.first_dx + static_cast<float>(static_cast<int32_t>(j)) + lane_numbers<float>());
    store(to.dy + to.count + j, broadcast(line.dy));
    store(to.turns + to.count + j, load(line.turns + j, count));
    store(to.votes + to.count + j,
          line.weight * load(line.weights + j, count) * load(line.lengths + j, count));
  });
  gradients.count += line.count;
}

// Places are found for a vector of gradients at a time. Then one vector adds a gradient's shares.
inline void trilinear_votes(const TurnedHistogram& histogram, const GradientVotes& gradients) {
  constexpr size_t batch = 128, bins = TurnedHistogram::bins;
  const auto [sums, side, middle, cosine, sine, direction] = histogram;
  const Floats last = broadcast(static_cast<float>(side) * (1 - __FLT_EPSILON__));
  for (size_t first = 0; first < gradients.count; first += batch) {
    const size_t n = lesser(batch, gradients.count - first);
    int32_t places[batch];
    float rights[batch], downs[batch], lowers[batch], uppers[batch];
    sweep<float>(n, [&](size_t i, size_t count) __attribute__((always_inline)) {
      // Its whole part, and what is left. Clamping only catches rounding.
      const auto split = [](Floats& x, Floats limit) {
        x = lesser(greater(x, Floats{}), limit);
        const Ints whole = __builtin_convertvector(x, Ints);
        x -= __builtin_convertvector(whole, Floats);
        return whole;
      };
      const Floats dx = load(gradients.dx + first + i, count),
                   dy = load(gradients.dy + first + i, count),
                   vote = load(gradients.votes + first + i, count);
      Floats column = middle + cosine * dx + sine * dy, row = middle - sine * dx + cosine * dy,
             bin = (load(gradients.turns + first + i, count) + (1 - direction)) * float{bins};
      const Ints square = split(row, last) * side + split(column, last);
      store(places + i, square * int{bins} + (split(bin, broadcast(2.0F * bins)) & int{bins - 1}));
      store(rights + i, column);
      store(downs + i, row);
      store(lowers + i, vote - vote * bin);
      store(uppers + i, vote * bin);
    });
    using Corners = Vector<float, 4 * sizeof(float)>;
    const auto add = [&](size_t i) __attribute__((always_inline)) {
      const Corners shares = (Corners{1, 0, 1, 0} + rights[i] * Corners{-1, 1, -1, 1}) *
                             (Corners{1, 1, 0, 0} + downs[i] * Corners{-1, -1, 1, 1});
      auto* const pair = reinterpret_cast<Corners*>(sums) + 2 * static_cast<size_t>(places[i]);
      pair[0] += lowers[i] * shares;
      pair[1] += uppers[i] * shares;
    };
    // Neighbours often share a bin, and one would wait for the other's sum.
    for (size_t i = 0; i < n / 2; ++i) {
      add(i);
      add(i + n / 2);
    }
    if (n % 2 != 0) add(n - 1);
  }
}

}  // namespace
}  // namespace mercer::simd
