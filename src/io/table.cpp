#include "mercer/io/table.h"

#include <cmath>
#include <set>

#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

using Cells = std::vector<std::string>;

bool is_one_of(std::string_view heading, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, lowercase(heading)) > 0;
}

/// Whether the numbers are 0, 1, 2, ... or 1, 2, 3, ...
bool counts_up(const std::vector<double>& numbers) {
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (numbers[i] != numbers[0] + i) return false;
  }
  return numbers.size() > 1 && (numbers[0] == 0 || numbers[0] == 1);
}

/// Decides which lines and columns of a file hold values.
class Layout {
 public:
  Layout(const Csv& csv, const TableOptions& options) : width(csv.usual_width()), csv_(csv) {
    for (; first_line < csv.size() && options.header != Presence::no; ++first_line) {
      const Cells cells = csv.cells(first_line);
      const bool full = cells.size() == width || (cells.size() + 1 == width && width > 2);
      const std::vector<double> numbers = numbers_in(cells);
      const bool forced = options.header == Presence::yes && header.empty();
      if (full &&
          (numbers.empty() || forced || (header.empty() && is_numbered_header(cells, numbers)))) {
        if (!header.empty() && is_one_of(cells.back(), {"na", "n/a", "null"})) break;
        header = cells;
      } else if (full || csv.number(cells[0]) || !header.empty()) {
        break;
      }
    }
    require(first_line < csv.size(), csv.name(), " has no rows of numbers");
    // R leaves the column of row names without a heading.
    if (header.size() + 1 == width && !header.empty()) header.insert(header.begin(), "");
    for (size_t j = 0; j < width; ++j) assign_column(j, options.index);
    require(!value_columns.empty(), csv.name(), " has no columns of values");
  }

  size_t width, first_line = 0;
  Cells header;
  Indices value_columns;
  std::optional<size_t> id_column, label_column;
  bool may_have_index = false;

 private:
  [[nodiscard]] std::vector<double> numbers_in(const Cells& cells) const {
    std::vector<double> numbers;
    for (const std::string& cell : cells) {
      if (const auto value = csv_.number(cell)) numbers.push_back(*value);
    }
    return numbers;
  }

  /// pandas heads unnamed columns 0, 1, 2, ...
  [[nodiscard]] bool is_numbered_header(const Cells& cells,
                                        const std::vector<double>& numbers) const {
    if (!counts_up(numbers) && numbers != std::vector{0.0}) return false;
    const auto is_heading = [](const std::string& cell) {
      return is_index_heading(cell) || is_id_heading(cell) || is_label_heading(cell);
    };
    const size_t headings = std::ranges::count_if(cells, is_heading);
    if (headings + numbers.size() != cells.size()) return false;
    if (headings > 0 || numbers.size() >= 8) return true;
    // In a narrow file 0,1 may as well be data. pandas writes whole floats as 1.0 below it.
    if (numbers[0] != 0 || cells[0] != "0" || first_line + 1 == csv_.size()) return false;
    refuse(csv_.where(first_line), ": ", join(cells, ","),
           " may be a header or values; say which with --header yes or --header no");
  }

  void assign_column(size_t j, Presence index) {
    const bool headed = !header.empty();
    if (headed && is_id_heading(header[j]) && !id_column) {
      id_column = j;
    } else if (headed && is_label_heading(header[j]) && !label_column) {
      label_column = j;
    } else if (!(headed && j < 2 && is_index_heading(header[j])) &&
               !(j == 0 && index == Presence::yes)) {
      value_columns.push_back(j);
      if (j == 0) may_have_index = index == Presence::detect && width > 1;
    }
  }

  const Csv& csv_;
};

void read_row(const Csv& csv, const Layout& layout, size_t row, Table& table) {
  const size_t line = layout.first_line + row;
  const std::span<float> values = table.values.row(row);
  if (!layout.id_column && !layout.label_column) {
    if (values.size() == layout.width && csv.read_plain(line, values.data(), values.size())) return;
    std::vector<float> all(layout.width);
    if (csv.read_plain(line, all.data(), all.size())) {
      std::ranges::copy(pick(all, layout.value_columns), values.data());
      return;
    }
  }
  const Cells cells = csv.cells(line);
  if (cells.size() != layout.width)
    refuse(csv.where(line), ": ", cells.size(), " values, but the other rows have ", layout.width);
  for (size_t j = 0; j < values.size(); ++j) {
    const std::string& cell = cells[layout.value_columns[j]];
    const auto value = csv.number(cell);
    if (!value || !(std::abs(*value) <= __FLT_MAX__)) {
      refuse(csv.where(line), ", column ", layout.value_columns[j] + 1, ": ",
             cell.empty()
                 ? "the value is missing"
                 : excerpt(cell) + (value ? " is not a finite 32-bit number" : " is not a number"));
    }
    values[j] = static_cast<float>(*value) + 0.0F;
  }
  if (layout.id_column) table.ids[row] = plain_name(cells[*layout.id_column]);
  if (layout.label_column) table.labels[row] = plain_name(cells[*layout.label_column]);
}

/// An unheaded first column that numbers the rows is dropped, and gives the Ids if it is shuffled.
void drop_index(const Csv& csv, Table& table) {
  const size_t rows = table.values.rows(), cols = table.values.cols();
  std::vector<double> first(rows);
  for (size_t i = 0; i < rows; ++i) first[i] = table.values(i, 0);
  std::vector<double> sorted = first;
  std::ranges::sort(sorted);
  const bool image_and_one = cols == 3073;
  if (!counts_up(sorted) && !(image_and_one && rows == 1 && (first[0] == 0 || first[0] == 1)))
    return;
  if (!image_and_one && (rows < 8 || first != sorted)) {
    require(rows < 3 || (rows < 8 && first != sorted), csv.name(),
            ": the first column may number the rows or hold values; say which with --index yes or "
            "--index no");
    return;
  }
  for (size_t i = 0; first != sorted && i < rows; ++i)
    table.ids.push_back(text(static_cast<size_t>(first[i] - sorted[0]) + 1));
  table.values = Matrix<float>(table.values.block(0, 1, rows, cols - 1));
  if (!table.columns.empty()) table.columns.erase(table.columns.begin());
}

}  // namespace

bool is_id_heading(std::string_view heading) {
  return is_one_of(heading, {"id", "imageid", "image_id"});
}

bool is_index_heading(std::string_view heading) {
  return is_one_of(heading, {"", "index", "unnamed: 0", "row"});
}

bool is_label_heading(std::string_view heading) {
  return is_one_of(heading,
                   {"prediction", "predicted", "label", "labels", "class", "target", "category"});
}

Table read_table(const Csv& csv, const TableOptions& options) {
  const Layout layout(csv, options);
  const size_t rows = csv.size() - layout.first_line;
  Table table;
  if (!layout.header.empty()) table.columns = pick(layout.header, layout.value_columns);
  if (layout.id_column) table.ids.resize(rows);
  if (layout.label_column) table.labels.resize(rows);
  require_rows_fit(rows, layout.width * sizeof(float), csv.name());
  table.values = Matrix<float>::uninitialized(rows, layout.value_columns.size());
  for_each_row(rows, layout.width, [&](size_t row) { read_row(csv, layout, row, table); });
  if (layout.may_have_index && !layout.id_column) drop_index(csv, table);

  std::set<std::string_view> seen;
  for (size_t row = 0; layout.id_column && row < rows; ++row) {
    if (!seen.insert(table.ids[row]).second)
      refuse(csv.where(layout.first_line + row), ": Id ", excerpt(table.ids[row]), " is repeated");
  }
  return table;
}

}  // namespace mercer
