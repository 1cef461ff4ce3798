// Reading the plain decimal numbers that fill a large table.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "mercer/system/system.h"

namespace mercer {

/// Appends the digits that begin eight bytes to `number`, and returns their count. Three
/// multiplications join neighbours into pairs, fours and one (Lemire, "Number parsing at a gigabyte
/// per second", 2021).
inline int append_digits(const char* eight, uint64_t& number) {
  static constexpr std::array<uint32_t, 9> tens{1,       10,        100,        1000,       10'000,
                                                100'000, 1'000'000, 10'000'000, 100'000'000};
  constexpr uint64_t each_byte = 0x0101010101010101;
  uint64_t word = 0;
  std::memcpy(&word, eight, sizeof word);
  word ^= '0' * each_byte;
  const int count =
      std::countr_zero((word | (word + (128 - 10) * each_byte)) & (128 * each_byte)) / 8;
  if (count == 0) return 0;
  word <<= 64 - 8 * count;
  word = (word * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ff;
  word = (word * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffff;
  number = number * tens[count] + (word * (1 + (uint64_t{10'000} << 32)) >> 32);
  return count;
}

/// So many bytes may be read from where a number begins.
constexpr ptrdiff_t number_reach = 48;

/// Reads [-]digits[.digits][e(+|-)dd] of up to 19 digits, and returns its end; or null for any
/// other text, and for the rare number that is too near the middle between two floats to round it
/// so.
inline const char* read_usual_number(const char* at, float& value) {
  constexpr int least_power = -44, powers = 64;
  static constexpr auto tens = [] {
    std::array<double, powers> all{1e-44, 1e-43};
    for (size_t i = 2; i < all.size(); ++i) all[i] = 100 * all[i - 2];
    return all;
  }();
  const auto digit = [](char c) { return static_cast<unsigned>(c - '0'); };
  const uint32_t negative = *at == '-' ? 1 : 0;
  at += negative;
  uint64_t mantissa = digit(*at++);
  if (mantissa > 9) return nullptr;
  const int more = digit(*at) > 9 ? 0 : append_digits(at, mantissa);
  at += more;
  int power = 0;
  if (*at == '.') {
    ++at;
    for (int count = 8; count == 8 && power > -24; at += count)
      power -= count = append_digits(at, mantissa);
    if (more - power > 18) return nullptr;
  }
  if (*at == 'e') {
    if ((at[1] != '-' && at[1] != '+') || digit(at[2]) > 9 || digit(at[3]) > 9) return nullptr;
    power += (',' - at[1]) * static_cast<int>(10 * digit(at[2]) + digit(at[3]));
    at += 4;
  }
  if (static_cast<unsigned>(power - least_power) >= powers || digit(*at) <= 9 || *at == 'E')
    return nullptr;
  const double size = static_cast<double>(mantissa) * tens[power - least_power];
  constexpr uint64_t dropped_bits = (1 << 29) - 1, middle = 1 << 28, doubt = 128;
  if (((std::bit_cast<uint64_t>(size) - middle + doubt) & dropped_bits) < 2 * doubt ||
      (size < 1e-37 && size > 0))
    return nullptr;
  value = std::bit_cast<float>(std::bit_cast<uint32_t>(static_cast<float>(size)) | negative << 31);
  return at;
}

/// The nearest double to a number, as a float. Returns its end, or null if there is no finite one.
inline const char* read_number(const char* begin, const char* end, float& value) {
  if (end - begin >= number_reach) {
    if (const char* stop = read_usual_number(begin, value)) return stop;
  } else {
    std::array<char, number_reach> padded{};
    std::memcpy(padded.data(), begin, end - begin);
    if (const char* stop = read_usual_number(padded.data(), value))
      return begin + (stop - padded.data());
  }
  double exact = 0;
  const auto [stop, error] = system::read_double(begin, end, exact);
  if (error != std::errc{} || !(std::abs(exact) <= __FLT_MAX__)) return nullptr;
  value = static_cast<float>(exact);
  return stop;
}

}  // namespace mercer
