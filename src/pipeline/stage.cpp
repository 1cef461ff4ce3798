#include "mercer/pipeline/stage.h"

#include "mercer/core/override.h"
#include "stages/families.h"

namespace mercer {
namespace {

std::vector<Stage>& stage_table() {
  static std::vector<Stage> table = [] {
    std::vector<Stage> all;
    for (const auto family :
         {image_stages, descriptor_stages, encoder_stages, vector_stages, kernel_stages,
          projection_stages, classifier_stages, combinator_stages}) {
      std::ranges::move(family(), std::back_inserter(all));
    }
    return all;
  }();
  return table;
}

/// A step's archived fields, and what it reported while learning them.
struct Lesson {
  struct Report {
    std::string solver, quantity, detail;
    size_t number = 0;
    double value = 0;
    void fields(Archive& archive) { archive(solver, quantity, detail, number, value); }
  };

  std::string state;
  std::vector<Report> reports;
  void fields(Archive& archive) { archive(state, reports); }
};

}  // namespace

const std::vector<Stage>& stages() { return stage_table(); }

const Stage* find_stage(std::string_view name) {
  const auto found = std::ranges::find(stages(), name, &Stage::name);
  return found == stages().end() ? nullptr : &*found;
}

bool add_stage(Stage stage) {
  require(find_stage(stage.name) == nullptr, "there is already a stage named ", stage.name);
  stage_table().push_back(std::move(stage));
  return true;
}

void Step::set_identity(std::string name, const std::string& full_text) {
  name_ = std::move(name);
  key_ = hash_of(full_text);
}

void Step::fields(Archive& stream) {
  if (!learns()) return;
  stream(key_);
  archive(stream);
}

Data Step::pass(const Data& data, Context& context,
                const std::function<Data(const Data&)>& work) const {
  const Timings::Scope scope(context.timings, name_);
  if (learns()) return work(data);
  const Data whole = data.whole();
  Data result = work(whole);
  const size_t views = result.size() / whole.size();
  if (data.selection() != nullptr) result = result.picked(with_copies(*data.selection(), views));
  result.serves_folds = data.serves_folds;
  result.copies = data.copies * views;
  result.labels.names = data.labels.names;
  for (const size_t k : data.labels.classes)
    result.labels.classes.insert(result.labels.classes.end(), views, k);
  return result;
}

Data Step::train(const Data& data, Context& context) {
  if (learns())
    key_ =
        key_of(key_, context.seed, data.key(), hash_of(bytes_of(std::span(data.labels.classes))));
  Data result = pass(data, context, [&](const Data& input) { return fit(input, context); });
  if (learns() && result.labels.names.empty()) {  // A classifier labels its held-out scores itself.
    result.labels = data.labels;
    result.copies = data.copies;
  }
  return result;
}

Data Step::run(const Data& data, Context& context) const {
  Data result = pass(data, context, [&](const Data& input) { return apply(input, context); });
  if (learns()) result.copies = data.copies;
  return result;
}

Data Step::fit(const Data& data, Context& context) {
  if (learns()) learn_once(data, context);
  return apply(data, context);
}

void Step::learn_once(const Data& data, Context& context) {
  bool learned_now = false;
  const auto lesson = context.cache.remember(key_, name_, {.in_memory = context.tuning}, [&] {
    Lesson learned;
    const Progress outer = context.progress;
    const Override recording(
        context.progress.on_iteration, {[&](const Iteration& at) {
          learned.reports.push_back(
              {std::string(at.solver), std::string(at.quantity), at.detail, at.number, at.value});
          outer.report(at);
        }});
    learn(data, context);
    Archive writer([&](std::string_view bytes) { learned.state += bytes; });
    archive(writer);
    learned_now = true;
    return learned;
  });
  if (learned_now) return;
  Archive reader{std::string_view(lesson->state)};
  archive(reader);
  for (const Lesson::Report& at : lesson->reports)
    context.progress.report({at.solver, at.quantity, at.number, at.value, at.detail});
}

}  // namespace mercer
