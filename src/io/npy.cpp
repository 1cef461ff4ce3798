#include "mercer/io/npy.h"

#include <array>
#include <bit>
#include <charconv>
#include <cstring>

#include "mapping.h"
#include "mercer/io/csv.h"
#include "mercer/linalg/rows.h"
#include "mercer/simd/simd.h"
#include "rounding.h"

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
    require(parsed.ec == std::errc{}, name, ": the array's shape is damaged");
    numbers = trim(numbers.substr(std::min(numbers.size(), word.size() + 1)));
  }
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

/// IEEE 754's 16 bits: a sign, five of exponent and ten of fraction.
struct Half {
  uint16_t bits;

  explicit operator double() const {
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double size = exponent == 31  ? NAN
                        : exponent == 0 ? std::ldexp(fraction, -24)
                                        : std::ldexp(1024 + fraction, exponent - 25);
    return bits >> 15 == 0 ? size : -size;
  }
};

ArrayView view_of_npy(std::string_view bytes, const std::string& name) {
  require(is_npy(bytes) && bytes.size() >= 12, name, " is not a .npy file");
  const size_t length_bytes = bytes[6] == 1 ? 2 : 4;
  size_t header_length = 0;
  std::memcpy(&header_length, &bytes[8], length_bytes);
  bytes.remove_prefix(8 + length_bytes);
  require(header_length <= bytes.size(), name, " is truncated in its header");
  const std::string_view header = bytes.substr(0, header_length);
  require(!entry(header, "'descr'", ':', ',', name).starts_with('['), name,
          " holds records with named fields; save a plain array, or CSV");
  return {entry(header, "'descr'", '\'', '\'', name),
          parse_shape(entry(header, "'shape'", '(', ')', name), name),
          entry(header, "'fortran_order'", ':', ',', name) == "True", bytes.substr(header_length)};
}

/// The elements of a view, which it checks.
class StoredArray {
 public:
  StoredArray(const ArrayView& view, const std::string& name)
      : fortran(view.fortran), shape(view.shape), name_(name), type_(view.type), data_(view.bytes) {
    require(!shape.empty() && shape.size() <= 4, name, ": the array has ", shape.size(),
            " axes; mercer reads 1 to 4");
    require(std::ranges::min(shape) > 0, name, ": the array is empty");
    if (type_.size() > 2) std::from_chars(type_.begin() + 2, type_.end(), size);
    if (size == 0 || size > widest_row) refuse_type();
    kind = type_[1];
    if (kind == 'U') size *= sizeof(char32_t);
    size_t room = data_.size() / size;
    for (size_t axis = 0; axis < shape.size(); room /= shape[axis++]) {
      require(shape[axis] <= room, name,
              " is truncated: it holds fewer values than its header says");
      if (axis > 0) cols *= shape[axis];
    }
    require(cols <= widest_row, name, ": a row may have at most ", widest_row, " values");
  }

  /// Calls action(at), where at(place) gives a number in the type that it is stored in.
  template <class Action>
  void with_numbers(Action action) const {
    const auto as = [&]<class T>(char wanted, T /*type*/) {
      if (kind != wanted || size != sizeof(T)) return false;
      if (type_[0] == '>') {
        action([this](size_t place) { return item<T, true>(place); });
      } else {
        action([this](size_t place) { return item<T, false>(place); });
      }
      return true;
    };
    if (!(as('f', float{}) || as('f', double{}) || as('f', Half{}) || as('b', uint8_t{}) ||
          as('u', uint8_t{}) || as('u', uint16_t{}) || as('u', uint32_t{}) || as('u', uint64_t{}) ||
          as('i', int8_t{}) || as('i', int16_t{}) || as('i', int32_t{}) || as('i', int64_t{})))
      refuse_type();
  }

  /// Of kind S or U, as UTF-8.
  [[nodiscard]] std::string string(size_t place) const {
    const std::string_view bytes = data_.substr(place * size, size);
    if (kind == 'S') return std::string(bytes.substr(0, bytes.find('\0')));
    std::u32string letters;
    for (size_t length = size / sizeof(char32_t), k = place * length; letters.size() < length;
         ++k) {
      const char32_t letter = type_[0] == '>' ? item<char32_t, true>(k) : item<char32_t, false>(k);
      if (letter == 0) break;
      require(letter < 0xD800 || (letter > 0xDFFF && letter < 0x110000), name_, " is damaged");
      letters += letter;
    }
    return Path(letters);
  }

  char kind = 0;
  size_t size = 0, cols = 1;
  bool fortran = false;
  Indices shape;

 private:
  template <class T, bool big_endian>
  [[nodiscard]] T item(size_t place) const {
    std::array<char, sizeof(T)> bytes;
    std::memcpy(bytes.data(), data_.data() + place * sizeof(T), sizeof(T));
    if (big_endian) std::ranges::reverse(bytes);
    return std::bit_cast<T>(bytes);
  }

  [[noreturn]] void refuse_type() const {
    require(type_ != "|O", name_, " holds pickled Python objects; save it with .astype('float32')",
            " or, for labels, .astype(str)");
    refuse(name_, " holds values of type ", excerpt(type_), "; save it with .astype('float32')");
  }

  const std::string& name_;
  std::string_view type_, data_;
};

void require_finite(std::span<const float> row, size_t i, const std::string& name) {
  require(std::isfinite(simd::largest_magnitude(row)), name, ", row ", i + 1,
          ": a value is NaN, infinite or too large");
}

Array converted(const StoredArray& stored, const std::string& name) {
  const size_t rows = stored.shape[0], cols = stored.cols;
  require_rows_fit(rows, cols * sizeof(float), name);
  auto values = Matrix<float>::uninitialized(rows, cols);
  const Indices offsets = stored.fortran ? fortran_offsets(stored.shape) : Indices{};
  std::function<void(size_t, std::span<float>)> read_row;
  std::function<double(size_t)> exact;
  stored.with_numbers([&](auto at) {
    exact = [at](size_t place) { return static_cast<double>(at(place)); };
    read_row = [&, at](size_t i, std::span<float> row) {
      if (stored.fortran) {
        for (size_t j = 0; j < row.size(); ++j) row[j] = static_cast<double>(at(i + offsets[j]));
      } else {
        for (size_t j = 0; j < row.size(); ++j) row[j] = static_cast<double>(at(i * cols + j));
      }
    };
  });
  for_each_row(rows, cols, [&](size_t i) {
    read_row(i, values.row(i));
    if (!stored.fortran) count_as_read(cols * stored.size);
    require_finite(values.row(i), i, name);
  });
  const auto exact_row = [&](size_t i) {
    std::vector<double> row(cols);
    for (size_t j = 0; j < cols; ++j)
      row[j] = exact(stored.fortran ? i + offsets[j] : i * cols + j);
    return row;
  };
  Array array{stored.shape, share(std::move(values)), stored.kind == 'u' ? 8 * stored.size : 0};
  warn_of_rounding(
      *array.values, exact_row, [](size_t j) { return text("column ", j + 1); }, name, array.notes);
  return array;
}

}  // namespace

bool is_npy(std::string_view bytes) { return bytes.starts_with(magic); }

Array read_npy(std::string_view bytes, const std::string& name) {
  return converted(StoredArray(view_of_npy(bytes, name), name), name);
}

Array read_array(const ArrayView& view, const std::string& name) {
  const StoredArray stored(view, name);
  const bool aligned = reinterpret_cast<uintptr_t>(view.bytes.data()) % alignof(float) == 0;
  if (view.type != "<f4" || view.fortran || !aligned) return converted(stored, name);
  const SharedMatrix values = Matrix<float>::borrowing(
      reinterpret_cast<const float*>(view.bytes.data()), stored.shape[0], stored.cols);
  for_each_row(values->rows(), values->cols(),
               [&](size_t i) { require_finite(values->row(i), i, name); });
  return {view.shape, values};
}

std::vector<std::string> npy_labels(std::string_view bytes, const std::string& name) {
  const StoredArray stored(view_of_npy(bytes, name), name);
  require(stored.cols == 1, name,
          " must hold one label per row; .argmax(axis=1) undoes one-hot rows");
  std::function<std::string(size_t)> spelled = [&](size_t i) { return stored.string(i); };
  if (stored.kind != 'S' && stored.kind != 'U') {
    stored.with_numbers([&](auto at) {
      spelled = [at](size_t i) {
        if constexpr (std::is_integral_v<decltype(at(i))>) {
          return std::to_string(at(i));
        } else if constexpr (std::is_same_v<decltype(at(i)), float>) {
          return shortest(at(i));
        } else {
          return shortest(static_cast<double>(at(i)));
        }
      };
    });
  }
  std::vector<std::string> labels(stored.shape[0]);
  for (size_t i = 0; i < labels.size(); ++i) {
    labels[i] = plain_name(trim(spelled(i)));
    require(!labels[i].empty() && std::isfinite(parse_number(labels[i]).value_or(0)), name,
            ", row ", i + 1, ": the label is missing");
  }
  return labels;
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
