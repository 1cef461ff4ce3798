#include <cmath>

#include "mercer/io/table.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

std::string_view next_word(std::string_view& rest) {
  rest = trim(rest);
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t"));
  rest.remove_prefix(word.size());
  return word;
}

struct Entry {
  size_t index;
  float value;
};

std::optional<Entry> parse_entry(std::string_view word) {
  const size_t colon = word.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const auto index = parse_number(word.substr(0, colon)),
             value = parse_number(word.substr(colon + 1));
  if (!index || !value || !(*index >= 0 && *index <= widest_row) || *index != std::floor(*index) ||
      !(std::abs(*value) <= __FLT_MAX__))
    return std::nullopt;
  return Entry{static_cast<size_t>(*index), static_cast<float>(*value)};
}

}  // namespace

bool looks_like_libsvm(std::string_view bytes) {
  const std::string_view all = trim(bytes);
  std::string_view last = all.substr(all.rfind('\n') + 1);
  return parse_number(next_word(last)) && parse_entry(next_word(last));
}

Table read_libsvm(std::string_view bytes, const std::string& name, size_t least_width) {
  const std::vector<TextLine> lines = text_lines(bytes, name);
  Table table;
  table.labels.resize(lines.size());
  std::vector<std::vector<Entry>> rows(lines.size());
  for_each_row(lines.size(), bytes.size() / lines.size(), [&](size_t i) {
    std::string_view rest = lines[i].content.substr(0, lines[i].content.find('#'));
    table.labels[i] = plain_name(next_word(rest));
    require(!parse_entry(table.labels[i]), name, ", row ", lines[i].number,
            ": the label is missing");
    for (std::string_view word = next_word(rest); !word.empty(); word = next_word(rest)) {
      const auto entry = parse_entry(word);
      if (!entry || (!rows[i].empty() && entry->index <= rows[i].back().index)) {
        refuse(name, ", row ", lines[i].number, ": ", excerpt(word),
               " is not index:value with a rising index up to ", widest_row, " and a finite value");
      }
      rows[i].push_back(*entry);
    }
  });

  // Index 0 is the row's serial number in a precomputed kernel, and a value in scikit-learn's
  // files.
  bool uses_zero = false, serial = rows.size() > 1;
  size_t last_index = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    const bool has_zero = !rows[i].empty() && rows[i][0].index == 0;
    uses_zero = uses_zero || has_zero;
    serial = serial && has_zero && rows[i][0].value == static_cast<float>(i + 1);
    if (!rows[i].empty()) last_index = std::max(last_index, rows[i].back().index);
  }
  const size_t base = uses_zero && !serial ? 0 : 1, width = last_index + 1 - base;
  require(width > 0, name, " has no values");
  require(rows.size() * width <= 1000 * bytes.size() + 1'000'000, name, ": ", rows.size(),
          " rows of ", width, " values are too sparse to hold as a dense matrix");
  table.values = Matrix<float>(rows.size(), std::max(width, least_width));
  for (size_t i = 0; i < rows.size(); ++i) {
    for (const Entry& entry : rows[i]) {
      if (entry.index >= base) table.values(i, entry.index - base) = entry.value;
    }
  }
  return table;
}

}  // namespace mercer
