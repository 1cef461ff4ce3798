// Results as tables and as JSON.
#pragma once

#include "mercer/pipeline/tuning.h"

namespace mercer::cli {

using Cells = std::vector<std::string>;

/// Aligned columns: the first to the left, the others to the right.
std::string table(const std::vector<Cells>& rows);

/// A user's text without control characters.
std::string printable(std::string words);

std::string json(std::string_view words);
/// The members' values are JSON already.
std::string json_object(const std::vector<std::pair<std::string, std::string>>& members);

/// Per-class figures and the confusion matrix.
std::string class_tables(const Confusion& confusion);
std::vector<std::pair<std::string, std::string>> class_members(const Confusion& confusion);

void print(const Validation& validation, bool as_json);
void print(const Search& search, bool as_json);

}  // namespace mercer::cli
