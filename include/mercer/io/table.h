// Tables of numbers in CSV and LIBSVM text.
#pragma once

#include "mercer/io/csv.h"
#include "mercer/linalg/matrix.h"

namespace mercer {

struct Table {
  Matrix<float> values;
  std::vector<std::string> columns;  ///< the values' headings, if there is a header
  std::vector<std::string> ids;      ///< from a column headed Id, if any
  std::vector<std::string> labels;   ///< from a column headed label, class, target or Prediction
};

/// Settles what a file leaves ambiguous.
enum class Presence { detect, yes, no };

struct TableOptions {
  Presence header = Presence::detect;
  Presence index = Presence::detect;  ///< a first column that only numbers the rows
};

bool is_id_heading(std::string_view heading);
bool is_index_heading(std::string_view heading);
bool is_label_heading(std::string_view heading);

/// Reads in parallel. Titles, a header and index, Id and label columns are never read as values.
Table read_table(const Csv& csv, const TableOptions& options = {});

bool looks_like_libsvm(std::string_view bytes);

/// Rows of "label index:value ...". Zeros fill each row up to at least `least_width` values.
Table read_libsvm(std::string_view bytes, const std::string& name, size_t least_width = 0);

}  // namespace mercer
