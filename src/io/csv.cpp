#include "mercer/io/csv.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>

#include "mapping.h"
#include "mercer/core/parallel.h"
#include "plain_number.h"

namespace mercer {
namespace {

constexpr size_t npos = std::string_view::npos;

/// Up to 25 lines from all over the file, the last among them.
std::vector<size_t> sample_lines(size_t count) {
  std::vector<size_t> lines;
  const size_t wanted = std::min<size_t>(count, 25);
  for (size_t k = 1; k <= wanted; ++k) lines.push_back(k * count / wanted - 1);
  return lines;
}

bool has_unquoted(std::string_view line, char mark) {
  bool quoted = false;
  return std::ranges::any_of(line, [&](char c) {
    quoted ^= c == '"';
    return c == mark && !quoted;
  });
}

struct Breaks {
  std::vector<size_t> places;  ///< of each newline, and of the end
  bool may_be_quoted;
};

Breaks find_breaks(std::string_view bytes, char newline) {
  constexpr size_t chunk = 1UZ << 17;  // stays in the cache for the second search
  std::vector<std::vector<size_t>> found(divide_up(bytes.size(), chunk));
  std::atomic<bool> has_quotes = false;
  parallel_ranges(bytes.size(), chunk, [&](size_t begin, size_t end) {
    const std::string_view head = bytes.substr(0, end);
    for (size_t at = head.find(newline, begin); at != npos; at = head.find(newline, at + 1))
      found[begin / chunk].push_back(at);
    if (head.find('"', begin) != npos) has_quotes = true;
    count_as_read(end - begin);
  });
  Breaks breaks{{}, has_quotes};
  for (const auto& places : found)
    breaks.places.insert(breaks.places.end(), places.begin(), places.end());
  breaks.places.push_back(bytes.size());
  return breaks;
}

/// The length of the line that `bytes` begin with: `end`, unless the break there is in a quoted
/// cell.
size_t line_length(std::string_view bytes, size_t end, char newline) {
  if (bytes.starts_with('#')) return end;
  for (size_t quote = bytes.substr(0, end).find('"'); quote != npos;
       quote = bytes.substr(0, end).find('"', quote + 1)) {
    const size_t before = bytes.substr(0, quote).find_last_not_of(' ');
    if (before != npos && std::string_view(",;\t\"").find(bytes[before]) == npos) continue;
    quote = bytes.find('"', quote + 1);
    if (quote == npos) break;
    if (quote > end) end = std::min(bytes.size(), bytes.find(newline, quote));
  }
  return end;
}

bool looks_like_formula(std::string_view name) {
  name.remove_prefix(std::min(name.size(), name.find_first_not_of('\'')));
  const auto value = parse_number(name);
  return name.find_first_of("=+-@\t\r") == 0 && !(value && std::isfinite(*value));
}

}  // namespace

std::vector<TextLine> text_lines(std::string_view bytes, const std::string& name) {
  require(bytes.substr(0, 4096).find('\0') == npos, name,
          " is not UTF-8 text; if it is UTF-16 or a workbook, save it as CSV UTF-8");
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
  const char newline = bytes.find('\n') == npos ? '\r' : '\n';
  const Breaks breaks = find_breaks(bytes, newline);
  std::vector<TextLine> lines;
  for (size_t k = 0, start = 0; start < bytes.size(); start = breaks.places[k++] + 1) {
    const size_t number = k + 1;
    size_t length = breaks.places[k] - start;
    if (breaks.may_be_quoted) length = line_length(bytes.substr(start), length, newline);
    while (breaks.places[k] < start + length) ++k;
    count_as_read(length);
    std::string_view line = bytes.substr(start, length);
    while (line.ends_with('\r')) line.remove_suffix(1);
    if (line.find_first_not_of(" \r\x1a") != npos) lines.push_back({line, number});
  }
  require(!lines.empty(), name, " is empty");
  return lines;
}

Csv::Csv(std::string_view bytes, std::string name) : name_(std::move(name)) {
  for (const TextLine& line : text_lines(bytes, name_)) {
    count_as_read(line.content.size());
    const bool comment = line.content == "#" || line.content.starts_with("# ") ||
                         (line.number == 1 && line.content.starts_with("sep="));  // Excel's
    const bool empty = line.content.find_first_not_of(" \t\r,;\"") == npos;
    (comment ? comments_ : empty ? empty_rows_ : lines_).push_back(line);
  }
  require(!lines_.empty(), name_, " is empty");
  const std::vector<size_t> sample = sample_lines(size());
  const auto lines_with = [&](char mark) {
    return static_cast<size_t>(std::ranges::count_if(
        sample, [&](size_t i) { return has_unquoted(trim(lines_[i].content), mark); }));
  };
  for (const char mark : {';', '\t', ',', ' '}) {
    if (2 * lines_with(mark) <= sample.size()) continue;
    // Spaces separate only after a number or a closing quote: sports car is one label.
    const std::string_view last = trim(lines_.back().content);
    if (mark != ' ' || last.starts_with('"') || parse_number(last.substr(0, last.find(' '))))
      separator_ = mark;
    break;
  }
  // With a full stop elsewhere in the numbers, the comma of 1,234 may mark thousands.
  decimal_commas_ = separator_ != ',' && std::ranges::none_of(sample, [&](size_t i) {
                      return std::ranges::any_of(cells(i), [](const std::string& cell) {
                        return cell.contains('.') && parse_number(cell);
                      });
                    });
}

std::vector<std::string> Csv::split(const TextLine& line, char separator, size_t most) const {
  const auto fail = [&](const auto&... fault) { refuse(name_, ", row ", line.number, fault...); };
  std::string_view rest = line.content;
  if (rest.size() > widest_row &&
      static_cast<size_t>(std::ranges::count(rest, separator)) > widest_row)
    fail(": a row may have at most ", widest_row, " values");
  std::vector<std::string> found;
  while (found.size() < most) {
    rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(' ')));
    std::string& cell = found.emplace_back();
    for (bool first = true; rest.starts_with('"'); first = false) {
      const size_t closing = rest.find('"', 1);
      if (closing == npos) fail(": a quotation mark is never closed");
      cell.append(first ? "" : "\"").append(rest.substr(1, closing - 1));
      rest.remove_prefix(closing + 1);
    }
    const size_t end = rest.find(separator);
    const std::string_view unquoted = rest.substr(0, end);
    cell = std::string(trim(cell.append(unquoted)));
    // Two stray marks must not make one cell of the rows between them.
    if (cell.contains('\n') && !trim(unquoted).empty()) fail(": a quotation mark is never closed");
    if (end == npos) break;
    rest.remove_prefix(end + 1);
  }
  while (found.size() > 1 && found.back().empty()) found.pop_back();
  return found;
}

std::vector<std::string> Csv::commented_header(size_t line, size_t width) const {
  for (auto comment = comments_.rbegin(); comment != comments_.rend(); ++comment) {
    const std::string_view words = trim(comment->content.substr(1));
    if (comment->content[0] != '#' || comment->number > lines_[line].number ||
        std::ranges::count(words, '"') % 2 != 0)
      continue;
    // numpy.savetxt writes the header as given, whatever separates the values.
    for (const char mark : {separator_, ',', ';', '\t'}) {
      std::vector<std::string> names = split({words, comment->number}, mark);
      if (names.size() == width && !words.empty() &&
          !std::ranges::all_of(names, [&](const auto& cell) { return number(cell).has_value(); }))
        return names;
    }
  }
  return {};
}

void Csv::note_skipped(size_t titles, size_t first_row, bool has_ids, ReadNotes& notes) const {
  std::vector<std::string> skipped;
  for (size_t line = 0; line < titles; ++line)
    skipped.push_back(text("the title in row ", lines_[line].number));
  // Below a header the rows have begun; below a title they have not.
  const size_t top = first_row == 0 ? 0 : lines_[titles].number;
  for (const TextLine& row : empty_rows_) {
    require(has_ids || row.number < top || row.number > lines_.back().number, name_, ", row ",
            row.number, ": every value is missing; fill the row or delete it");
    skipped.push_back(text("the empty row ", row.number));
  }
  for (const TextLine& comment : comments_) {
    if (comment.number > lines_[first_row].number)
      skipped.push_back(text("the comment in row ", comment.number));
  }
  if (!skipped.empty()) notes.left_out.push_back(first_few(skipped));
}

size_t Csv::usual_width() const {
  std::map<size_t, size_t> votes;
  for (const size_t line : sample_lines(size())) ++votes[cells(line).size()];
  return std::max_element(votes.rbegin(), votes.rend(),
                          [](auto a, auto b) { return a.second < b.second; })
      ->first;
}

std::optional<double> Csv::number(std::string_view cell) const {
  if (!decimal_commas_) return parse_number(cell);
  std::string pointed(cell);
  std::ranges::replace(pointed, ',', '.');
  return parse_number(pointed);
}

bool Csv::read_plain(size_t line, float* values, size_t count) const {
  const char* at = lines_[line].content.data();
  const char* const end = at + lines_[line].content.size();
  count_as_read(end - at);
  for (size_t i = 0; i < count; ++i) {
    while (at != end && *at == ' ') ++at;
    float value = 0;
    at = read_number(at, end, value);
    if (at == nullptr || (at != end && *at != separator_)) return false;
    if (at != end) ++at;
    values[i] = value + 0.0F;  // -0 becomes 0
  }
  return at == end;
}

std::string csv_cell(std::string_view name) {
  std::string cell = looks_like_formula(name) ? "'" : "";
  for (const char c : name) cell.append(c == '"' ? 2 : 1, c);
  return cell.find_first_of(",;\"\t\r\n#") == npos ? cell : '"' + cell + '"';
}

std::string plain_name(std::string_view cell) {
  if (cell.starts_with('\'') && looks_like_formula(cell)) return std::string(cell.substr(1));
  const auto value = parse_number(cell);
  // "007" and "3e1" are more likely names than numbers.
  const bool numeral = value && cell.find_first_of(".+") != npos;
  if (numeral && std::abs(*value) < 1e15 && *value == std::floor(*value))
    return std::to_string(static_cast<int64_t>(*value));
  return std::string(cell);
}

}  // namespace mercer
