// Seeded random numbers that are the same with every standard library.
//
// The generator is SplitMix64 (Steele, Lea and Flood, "Fast splittable pseudorandom number
// generators", 2014).
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace mercer {

using std::size_t;
using Indices = std::vector<size_t>;

/// begin, begin + 1, ..., end - 1.
Indices index_range(size_t begin, size_t end);
inline Indices all_indices(size_t count) { return index_range(0, count); }

/// The items at the given places.
template <class T>
std::vector<T> pick(const std::vector<T>& items, const Indices& places) {
  std::vector<T> picked;
  picked.reserve(places.size());
  for (const size_t place : places) picked.push_back(items[place]);
  return picked;
}

/// A bijection of 64-bit words in which every input bit affects every output bit.
uint64_t scramble(uint64_t word);

class Random {
 public:
  /// Different streams of one seed are independent: give each parallel task its own.
  explicit Random(uint64_t seed, uint64_t stream = 0);

  uint64_t next();
  /// Uniform on [0, 1).
  double uniform();
  double uniform(double low, double high);
  /// Standard normal.
  double normal();
  /// Uniform on 0, ..., count - 1.
  size_t below(size_t count);
  /// min(wanted, count) different numbers below `count`, in increasing order.
  Indices sample(size_t count, size_t wanted);

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  uint64_t state_;
};

}  // namespace mercer
