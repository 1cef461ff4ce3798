// Delimited text as spreadsheets, pandas, NumPy, R and MATLAB write it. Every reader of tables
// goes through this one.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mercer/core/error.h"

namespace mercer {

constexpr size_t widest_row = 10'000'000;

struct TextLine {
  std::string_view content;
  size_t number;  ///< from 1, as an editor shows it
};

/// The lines that hold more than blanks and separators. Drops a byte-order mark and "#" comments.
std::vector<TextLine> text_lines(std::string_view bytes, const std::string& name);

/// Lines of cells. The separator (semicolon, tab, comma or spaces) is found from the text. It
/// borrows `bytes`.
class Csv {
 public:
  Csv(std::string_view bytes, std::string name);

  [[nodiscard]] size_t size() const { return lines_.size(); }
  [[nodiscard]] const std::string& name() const { return name_; }
  /// "file, row 7"
  [[nodiscard]] std::string where(size_t line) const {
    return text(name_, ", row ", lines_[line].number);
  }

  /// Trimmed and unquoted, without the empty cells at the end of the line.
  [[nodiscard]] std::vector<std::string> cells(size_t line) const;
  /// The most common number of cells.
  [[nodiscard]] size_t usual_width() const;
  /// Decimal commas count where commas do not separate.
  [[nodiscard]] std::optional<double> number(std::string_view cell) const;
  /// The quick way through a line of exactly `count` plain, finite numbers. False for any other.
  bool read_plain(size_t line, float* values, size_t count) const;

 private:
  std::string name_;
  std::vector<TextLine> lines_;
  char separator_ = ',';
  bool decimal_commas_ = false;
};

/// A name as a CSV cell: quoted if need be, and behind an apostrophe if a spreadsheet would run it
/// as a formula.
std::string csv_cell(std::string_view name);

/// A label or Id read back: without that apostrophe, and with 3.0 or +3 written as 3.
std::string plain_name(std::string_view cell);

}  // namespace mercer
