#include "mercer/core/random.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace mercer {

Indices index_range(size_t begin, size_t end) {
  Indices indices(end - begin);
  std::iota(indices.begin(), indices.end(), begin);
  return indices;
}

uint64_t scramble(uint64_t word) {
  word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9;
  word = (word ^ (word >> 27)) * 0x94d049bb133111eb;
  return word ^ (word >> 31);
}

Random::Random(uint64_t seed, uint64_t stream) : state_(scramble(seed + scramble(stream))) {}

uint64_t Random::next() { return scramble(state_ += 0x9e3779b97f4a7c15); }

double Random::uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

double Random::uniform(double low, double high) { return low + (high - low) * uniform(); }

double Random::normal() {
  const double radius = std::sqrt(-2 * std::log(1 - uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

size_t Random::below(size_t count) { return next() % count; }

Indices Random::sample(size_t count, size_t wanted) {
  Indices indices = all_indices(count);
  if (wanted >= count) return indices;
  for (size_t i = 0; i < wanted; ++i) std::swap(indices[i], indices[i + below(count - i)]);
  indices.resize(wanted);
  std::sort(indices.begin(), indices.end());
  return indices;
}

}  // namespace mercer
