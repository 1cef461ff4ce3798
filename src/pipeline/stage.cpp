#include "mercer/pipeline/stage.h"

#include "mercer/pipeline/version.h"
#include "stages/families.h"

namespace mercer {
namespace {

std::vector<Stage>& stage_table() {
  static std::vector<Stage> table = [] {
    std::vector<Stage> all;
    for (const auto family :
         {image_stages, descriptor_stages, encoder_stages, vector_stages, kernel_stages,
          projection_stages, classifier_stages, network_stages, combinator_stages}) {
      std::ranges::move(family(), std::back_inserter(all));
    }
    return all;
  }();
  return table;
}

thread_local std::vector<Stage> scoped_stages;

struct Lesson {
  std::string state;  ///< a learner's archived fields
  Findings findings;
  void fields(Archive& archive) { archive(state, findings); }
};

}  // namespace

std::string Stage::signature() const {
  std::vector<std::string> kinds;
  for (const Kind kind : takes) kinds.emplace_back(mercer::name(kind));
  return text(join(kinds, " or "), " -> ", gives ? mercer::name(*gives) : "the same");
}

void StageOptions::set(const StageCall& call) {
  std::vector<std::string> names;
  for (const Option& option : all) names.push_back(option.name);
  call.require_options_among(names);
  for (const auto& [name, value] : call.settings) {
    const auto option = std::ranges::find(all, name.text, &Option::name);
    if (!option->set(value.text))
      value.refuse(
          text(name.text, " cannot be ", excerpt(value.text), "; it takes ", option->values));
  }
}

const std::vector<Stage>& stages() { return stage_table(); }

const Stage* find_stage(std::string_view name) {
  for (const std::vector<Stage>* table : {&stage_table(), &scoped_stages}) {
    const auto found = std::ranges::find(*table, name, &Stage::name);
    if (found != table->end()) return &*found;
  }
  return nullptr;
}

StageScope::StageScope(std::vector<Stage> more) : added_(scoped_stages, std::move(more)) {
  for (const Stage& stage : scoped_stages)
    require(find_stage(stage.name) == &stage, "there is already a stage named ", stage.name);
}

bool add_stage(Stage stage) {
  require(find_stage(stage.name) == nullptr, "there is already a stage named ", stage.name);
  stage.program = program_fingerprint();
  stage_table().push_back(std::move(stage));
  return true;
}

Split calibration_split(const Data& data, uint64_t seed) {
  Split split = stratified_holdout(data.labels, 0.2, seed, data.copies);
  // Class by class, which spares an SVM sorting a copy of the Gram matrix.
  split.training = pick(split.training, data.labels.picked(split.training).by_class());
  return split;
}

Data Step::changed_rows(const Data& input, Context& context,
                        const std::function<void(View<float>)>& change) const {
  // Streaming a short row costs more than changing it.
  const Vectors x = input.rows(context);
  if (x.in_memory() && x.width() <= 256) return output(input, x.changed(change));
  return each(input, x.items(), context, [change](Matrix<float> row) {
    row.reshape(1, row.flat().size());
    change(row);
    return row;
  });
}

Data Learner::fit(const Data& data, Context& context, const Step* /*earlier*/) {
  learn_once(data, context);
  return gives_scores() ? Data() : apply(data.unlabelled(), context);
}

Data Learner::trial(const Data& data, Context& context) {
  const Split split = calibration_split(data, context.seed);
  learn_once(data.picked(split.training), context);
  return apply((gives_scores() ? data.picked(split.held_out) : data).unlabelled(), context);
}

void Learner::learn_once(const Data& data, Context& context) {
  const Data seen = traits_.learns == Learns::from_labels ? data : data.unlabelled();
  if (!traits_.worth_caching) return learn(seen, context);
  bool learned_now = false;
  const auto lesson = context.cache.remember(key_, name_, data.keep(), [&] {
    learn(seen, context);
    Lesson learned{.findings = findings};
    Archive writer([&](std::string_view bytes) { learned.state += bytes; });
    archive(writer);
    learned_now = true;
    return learned;
  });
  if (!learned_now) {
    Archive reader{std::string_view(lesson->state)};
    archive(reader);
    findings = lesson->findings;
  }
  if (traits_.learns == Learns::a_choice) key_by_content();
}

void Learner::load(Archive& stream) {
  archive(stream);
  // Nothing is computed from scores, and a classifier can be large.
  if (!gives_scores()) key_by_content();
}

void Learner::key_by_content() {
  key_ = key_of(settings_key_, archived_digest([this](Archive& writer) { archive(writer); }));
}

}  // namespace mercer
