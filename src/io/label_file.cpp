#include "mercer/io/label_file.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "mercer/io/npy.h"
#include "mercer/io/table.h"

namespace mercer {
namespace {

using Cells = std::vector<std::string>;

/// Whether `line`, the first of the usual width, heads the columns.
bool is_header(const Csv& csv, size_t line) {
  const Cells cells = csv.cells(line);
  if (line + 1 == csv.size()) return is_id_heading(cells[0]) || is_label_heading(cells.back());
  const bool word_above_number = !csv.number(cells[0]) && csv.number(csv.cells(line + 1)[0]) &&
                                 csv.number(csv.cells(csv.size() - 1)[0]);
  if (cells.size() > 1) {
    const bool numbered =
        cells == Cells{"0", "1"} && csv.size() > line + 2 && csv.cells(line + 1)[0] == "0";
    return word_above_number || numbered || is_id_heading(cells[0]) || is_index_heading(cells[0]) ||
           is_label_heading(cells.back());
  }
  for (size_t other = line + 1; other < csv.size(); ++other) {
    if (csv.cells(other) == cells) return false;
  }
  return word_above_number || is_label_heading(cells[0]);
}

bool is_missing(const std::string& label) {
  const auto value = parse_number(label);
  return label.empty() || label == "NA" || lowercase(label) == "n/a" || label == "#N/A" ||
         (label.starts_with('#') && label.ends_with('!')) || (value && !std::isfinite(*value));
}

/// One word among many numbers is a slip, not a class.
void refuse_lone_word(const Csv& csv, const Cells& labels) {
  const auto is_word = [](const std::string& label) { return !parse_number(label); };
  if (labels.size() < 20 || std::ranges::count_if(labels, is_word) != 1) return;
  const size_t row = std::ranges::find_if(labels, is_word) - labels.begin();
  refuse(csv.where(csv.size() - labels.size() + row), ": the label ", excerpt(labels[row]),
         " is not a number, as all the others are");
}

}  // namespace

std::vector<std::string> row_ids(size_t count) {
  std::vector<std::string> ids(count);
  for (size_t i = 0; i < count; ++i) ids[i] = std::to_string(i + 1);
  return ids;
}

std::vector<size_t> match_ids(const Cells& ids, const std::string& name, const Cells& wanted,
                              const std::string& source) {
  std::unordered_map<std::string, size_t> places;
  for (size_t i = 0; i < ids.size(); ++i) places[ids[i]] = i;
  const bool from_zero = ids.size() == wanted.size() && places.contains("0") &&
                         !places.contains(std::to_string(ids.size())) &&
                         wanted == row_ids(wanted.size());
  const std::string counts =
      ids.size() == wanted.size()
          ? ""
          : text(name, " has ", ids.size(), " rows but ", source, " has ", wanted.size());
  std::vector<size_t> matched;
  for (size_t i = 0; i < wanted.size(); ++i) {
    const auto found = places.find(from_zero ? std::to_string(i) : wanted[i]);
    if (found == places.end())
      refuse(counts.empty() ? name : counts, ": Id ", excerpt(wanted[i]), " is missing");
    matched.push_back(found->second);
  }
  require(counts.empty(), counts);
  return matched;
}

Cells LabelFile::labels_of(const Cells& wanted, const std::string& source) const {
  if (has_ids) return pick(labels, match_ids(ids, name, wanted, source));
  require(labels.size() == wanted.size(), name, " has ", labels.size(), " labels but ", source,
          " has ", wanted.size(), " rows");
  return labels;
}

LabelFile parse_labels(const Csv& csv) {
  const size_t width = csv.usual_width();
  size_t line = 0;
  while (line + 1 < csv.size() && csv.cells(line).size() != width &&
         !csv.number(csv.cells(line)[0]))
    ++line;
  if (width == 1 && line > 0 && is_id_heading(csv.cells(line - 1)[0]))
    refuse(csv.where(line), ": the label is missing");

  size_t label_column = width - 1, id_column = width > 1 ? width - 2 : 0;
  bool named = false;
  if (is_header(csv, line)) {
    const Cells header = csv.cells(line++);
    require(width > 1 || !is_id_heading(header[0]), csv.name(), " has Ids but no column of labels");
    const size_t id = std::ranges::find_if(header, is_id_heading) - header.begin();
    const size_t label = std::ranges::find_if(header, is_label_heading) - header.begin();
    named = id < width && label < width;
    if (named || (width == 2 && (id == 1 || label == 0))) {
      id_column = named ? id : 1;
      label_column = named ? label : 0;
    }
  }
  require(width <= 3 || named, csv.name(), " has ", width,
          " columns; a label file has Id and Prediction");
  require(line < csv.size(), csv.name(), " has no labels");

  LabelFile file{.name = csv.name(), .has_ids = width > 1};
  std::unordered_set<std::string> seen;
  for (; line < csv.size(); ++line) {
    Cells cells = csv.cells(line);
    if (cells.size() > width)
      refuse(csv.where(line), ": ", cells.size(), " values, but the other rows have ", width);
    cells.resize(width);
    for (std::string& cell : cells) {
      if (csv.number(cell)) std::ranges::replace(cell, ',', '.');
    }
    if (is_missing(cells[label_column])) refuse(csv.where(line), ": the label is missing");
    file.labels.push_back(plain_name(cells[label_column]));
    const std::string& id = file.ids.emplace_back(
        file.has_ids ? plain_name(cells[id_column]) : std::to_string(file.labels.size()));
    if (id.empty()) refuse(csv.where(line), ": the Id is missing");
    if (!seen.insert(id).second) refuse(csv.where(line), ": Id ", excerpt(id), " is repeated");
  }
  refuse_lone_word(csv, file.labels);
  return file;
}

LabelFile read_labels(const Path& path) {
  const InputFile input(path);
  if (!is_npy(input.bytes())) return parse_labels(Csv(input.bytes(), path));
  const Array array = read_npy(input.bytes(), path);
  require(array.values.cols() == 1, path.string(), " must hold one label per row");
  LabelFile file{.name = path, .ids = row_ids(array.values.rows()), .has_ids = false};
  for (const float label : array.values.flat()) {
    require(std::abs(label) < 0x1p24F, path.string(), ": labels this large must be given as CSV");
    file.labels.push_back(plain_name(shortest(label)));
  }
  return file;
}

std::string submission_text(const Cells& ids, const Cells& labels) {
  std::string lines = "Id,Prediction\n";
  for (size_t i = 0; i < ids.size(); ++i)
    lines.append(csv_cell(ids[i])).append(",").append(csv_cell(labels[i])).append("\n");
  return lines;
}

}  // namespace mercer
