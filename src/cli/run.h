// What a command that does real work starts with: its context, its progress display and its inputs.
#pragma once

#include "arguments.h"
#include "mercer/pipeline/cross_validation.h"
#include "mercer/report/journal.h"

namespace mercer::cli {

class Run {
 public:
  explicit Run(const Arguments& arguments);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  /// A line on standard error, unless --quiet.
  void say(const std::string& line);

  /// With the options for reading tables, and like `training` if that is given.
  [[nodiscard]] Dataset read(const Path& path,
                             const std::optional<InputProfile>& training = {}) const;
  /// From --input or --data, with its labels if there are any.
  Dataset training_data();
  /// From --data.
  [[nodiscard]] Dataset test_data(const InputProfile& training) const;
  [[nodiscard]] std::vector<Split> splits(const Labels& labels) const;

  Context context;
  Journal journal;

 private:
  void advance(std::string_view task, size_t done, size_t total);
  void clear_bar();

  const Arguments& arguments_;
  bool on_terminal_;
  bool bar_shown_ = false;
  Stopwatch task_time_, since_shown_;
  std::mutex mutex_;
};

}  // namespace mercer::cli
