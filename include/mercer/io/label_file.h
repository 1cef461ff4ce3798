// Label files and submissions: a name for each Id.
#pragma once

#include "mercer/io/csv.h"
#include "mercer/io/file.h"

namespace mercer {

struct LabelFile {
  std::string name;
  std::vector<std::string> ids;  ///< "1", "2", ... if the file has none
  std::vector<std::string> labels;
  bool has_ids = true;

  /// The labels of the given Ids, in that order. `source` names where those come from.
  [[nodiscard]] std::vector<std::string> labels_of(const std::vector<std::string>& wanted,
                                                   const std::string& source) const;
};

/// "1", "2", ..., as the challenge numbers rows.
std::vector<std::string> row_ids(size_t count);

/// The place in `ids` of each wanted Id. Both lists must hold the same Ids, except that 0, 1, ...
/// may stand for 1, 2, ...
std::vector<size_t> match_ids(const std::vector<std::string>& ids, const std::string& name,
                              const std::vector<std::string>& wanted, const std::string& source);

/// One column of labels, or Ids and labels; with or without a header.
LabelFile parse_labels(const Csv& csv);
/// From such text, or from a 1-D .npy file.
LabelFile read_labels(const Path& path);

/// The header Id,Prediction and a line per row.
std::string submission_text(const std::vector<std::string>& ids,
                            const std::vector<std::string>& labels);

}  // namespace mercer
