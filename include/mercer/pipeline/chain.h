// A recipe made ready to run: its stages looked up, their options set and their kinds checked.
#pragma once

#include "mercer/pipeline/recipe.h"
#include "mercer/pipeline/stage.h"

namespace mercer {

/// Train a chain once; copies share their steps.
class Chain {
 public:
  /// Without `input`, any kind that the first stage takes will do.
  explicit Chain(const Recipe& recipe, std::optional<Kind> input = {});

  [[nodiscard]] Kind gives() const { return gives_; }
  /// Refuses a chain that does not end in that kind, and suggests what to add.
  void require_gives(Kind wanted) const;
  [[nodiscard]] bool learns() const;
  [[nodiscard]] const std::vector<std::shared_ptr<Step>>& steps() const { return steps_; }

  /// The recipe on one line, with the options that differ from their defaults.
  [[nodiscard]] const std::string& text() const { return text_; }
  /// The same with every option, so that it keeps its meaning if defaults change.
  [[nodiscard]] const std::string& full_text() const { return full_text_; }

  Data train(Data data, Context& context);
  Data run(Data data, Context& context) const;
  void fields(Archive& archive);

 private:
  void add(const StageCall& call, std::optional<Kind> input);

  std::vector<std::shared_ptr<Step>> steps_;
  Kind gives_ = Kind::images;
  Word last_;
  std::string text_, full_text_;
};

}  // namespace mercer
