#include "mercer/io/npy.h"

#include <charconv>
#include <cstring>

#include "mercer/io/csv.h"
#include "mercer/linalg/rows.h"
#include "mercer/simd/simd.h"

namespace mercer {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

/// The text between `open` and `close` after a key of the header's dictionary.
std::string_view entry(std::string_view header, std::string_view key, char open, char close,
                       const std::string& name) {
  const size_t place = header.find(key);
  const size_t begin =
      place == std::string_view::npos ? place : header.find(open, place + key.size());
  const size_t end = begin == std::string_view::npos ? begin : header.find(close, begin + 1);
  require(end != std::string_view::npos, name, ": the .npy header lacks ", key);
  return trim(header.substr(begin + 1, end - begin - 1));
}

Indices parse_shape(std::string_view numbers, const std::string& name) {
  Indices shape;
  while (!numbers.empty()) {
    const std::string_view word = numbers.substr(0, numbers.find(','));
    const auto parsed = std::from_chars(word.begin(), word.end(), shape.emplace_back());
    require(parsed.ec == std::errc{} && shape.back() > 0, name,
            ": the array is empty or its shape is damaged");
    numbers = trim(numbers.substr(std::min(numbers.size(), word.size() + 1)));
  }
  require(!shape.empty() && shape.size() <= 4, name, ": the array has ", shape.size(),
          " axes; mercer reads 1 to 4");
  return shape;
}

/// Where each value of the first row lies when the first axis runs fastest.
Indices fortran_offsets(const Indices& shape) {
  Indices offsets{0};
  size_t stride = shape[0];
  for (size_t axis = 1; axis < shape.size(); stride *= shape[axis++]) {
    Indices longer;
    for (const size_t offset : offsets) {
      for (size_t k = 0; k < shape[axis]; ++k) longer.push_back(offset + k * stride);
    }
    offsets = std::move(longer);
  }
  return offsets;
}

template <class Stored>
Matrix<float> convert(std::string_view data, const Indices& shape, bool fortran,
                      const std::string& name) {
  size_t room = data.size() / sizeof(Stored), count = 1;
  for (const size_t length : shape) {
    require(length <= room, name, " is truncated: it holds fewer values than its header says");
    room /= length;
    count *= length;
  }
  const size_t rows = shape[0], cols = count / rows;
  require(cols <= widest_row, name, ": a row may have at most ", widest_row, " values");
  require_rows_fit(rows, cols * sizeof(float), name);
  const auto value_at = [start = data.data()](size_t place) {
    Stored value;
    std::memcpy(&value, start + place * sizeof value, sizeof value);
    return static_cast<float>(value);
  };
  const Indices offsets = fortran ? fortran_offsets(shape) : Indices{};
  auto values = Matrix<float>::uninitialized(rows, cols);
  for_each_row(rows, cols, [&](size_t i) {
    const std::span<float> row = values.row(i);
    if (fortran) {
      for (size_t j = 0; j < cols; ++j) row[j] = value_at(i + offsets[j]);
    } else {
      for (size_t j = 0; j < cols; ++j) row[j] = value_at(i * cols + j);
    }
    require(std::isfinite(simd::largest_magnitude(row)), name, ", row ", i + 1,
            ": a value is NaN, infinite or too large");
  });
  return values;
}

}  // namespace

bool is_npy(std::string_view bytes) { return bytes.starts_with(magic); }

Array read_npy(std::string_view bytes, const std::string& name) {
  require(is_npy(bytes) && bytes.size() >= 12, name, " is not a .npy file");
  const size_t length_bytes = bytes[6] == 1 ? 2 : 4;
  size_t header_length = 0;
  std::memcpy(&header_length, &bytes[8], length_bytes);
  bytes.remove_prefix(8 + length_bytes);
  require(header_length <= bytes.size(), name, " is truncated in its header");
  const std::string_view header = bytes.substr(0, header_length),
                         data = bytes.substr(header_length);

  const std::string_view type = entry(header, "'descr'", '\'', '\'', name);
  const bool fortran = entry(header, "'fortran_order'", ':', ',', name) == "True";
  const Indices shape = parse_shape(entry(header, "'shape'", '(', ')', name), name);
  if (type == "<f4") return {shape, convert<float>(data, shape, fortran, name)};
  if (type == "<f8") return {shape, convert<double>(data, shape, fortran, name)};
  if (type == "|u1") return {shape, convert<uint8_t>(data, shape, fortran, name), true};
  if (type == "<i4") return {shape, convert<int32_t>(data, shape, fortran, name)};
  if (type == "<i8") return {shape, convert<int64_t>(data, shape, fortran, name)};
  refuse(name, " holds values of type ", excerpt(type), "; save it with .astype('float32')");
}

std::string npy_header(const Indices& shape) {
  std::string dictionary = "{'descr': '<f4', 'fortran_order': False, 'shape': (";
  for (const size_t length : shape) dictionary += text(length, ", ");
  dictionary += "), }";
  constexpr size_t preamble = 10;
  dictionary.resize(round_up(preamble + dictionary.size() + 1, 64) - preamble - 1, ' ');
  dictionary += '\n';
  return text(magic, '\1', '\0', static_cast<char>(dictionary.size() % 256),
              static_cast<char>(dictionary.size() / 256), dictionary);
}

}  // namespace mercer
