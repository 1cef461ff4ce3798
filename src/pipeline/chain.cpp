#include "mercer/pipeline/chain.h"

namespace mercer {
namespace {

/// Descriptor sets are concatenated where vectors are wanted.
std::optional<Kind> accepted(Kind given, const std::vector<Kind>& takes) {
  if (std::ranges::count(takes, given) > 0) return given;
  if (given == Kind::descriptors) return accepted(Kind::vectors, takes);
  return std::nullopt;
}

/// The stages that lead from one kind to a later one, as an example.
std::string bridge(Kind from, Kind to) {
  std::vector<std::string> between;
  if (from == Kind::images) between.emplace_back(to == Kind::descriptors ? "dsift" : "pixels");
  if (from < Kind::kernel && to >= Kind::kernel) between.emplace_back("gaussian");
  if (from == Kind::kernel && to == Kind::vectors) between.emplace_back("kpca");
  if (to == Kind::scores) between.emplace_back("svm");
  return join(between, " | ");
}

const Stage& stage_called(const Word& name) {
  if (const Stage* stage = find_stage(name.text)) return *stage;
  std::vector<std::string> names;
  for (const Stage& stage : stages()) names.push_back(stage.name);
  for (const NamedRecipe& recipe : named_recipes()) names.emplace_back(recipe.name);
  const std::string hint = spelling_hint(name.text, names);
  name.refuse("there is no stage or recipe " + excerpt(name.text) +
              (hint.empty() ? "; `mercer stages` and `mercer recipes` list them" : hint));
}

void set_options(const StageCall& call, const Options& options) {
  std::vector<std::string> names, seen;
  for (const Option& option : options.all) names.push_back(option.name);
  for (const auto& [name, value] : call.settings) {
    const auto option = std::ranges::find(options.all, name.text, &Option::name);
    if (option == options.all.end()) {
      const std::string hint = spelling_hint(name.text, names);
      name.refuse(text(call.name.text, " has no option ", excerpt(name.text),
                       !hint.empty() || names.empty() ? hint : "; it has " + join(names, ", ")));
    }
    if (std::ranges::count(seen, name.text) > 0) name.refuse(name.text + " is set twice");
    seen.push_back(name.text);
    if (!option->set(value.text))
      value.refuse(
          text(name.text, " cannot be ", excerpt(value.text), "; it takes ", option->values));
  }
}

std::vector<Chain> member_chains(const StageCall& call, const Stage& stage,
                                 std::optional<Kind> input) {
  if (call.members.size() > stage.most_members) {
    call.members[stage.most_members][0].name.refuse(
        stage.name +
        (stage.most_members == 0 ? " takes only options, written name=value" : " takes one chain"));
  }
  if (stage.most_members > 0 && call.members.empty())
    call.name.refuse(stage.name + " needs a chain in its parentheses");
  std::vector<Chain> members;
  for (const Recipe& member : call.members) {
    members.emplace_back(member, input).require_gives(*stage.gives);
    for (const StageCall& inner : member) {
      if (inner.name.text == "augment" && stage.gives != Kind::scores)
        inner.name.refuse("augment adds rows, so it belongs before " + stage.name);
    }
  }
  return members;
}

std::string call_text(const std::string& name, const std::vector<std::string>& arguments) {
  if (!arguments.empty()) return text(name, '(', join(arguments, ", "), ')');
  // Alone, the word would mean the named recipe.
  return std::ranges::count(named_recipes(), name, &NamedRecipe::name) > 0 ? name + "()" : name;
}

/// Averages the scores of the views that a chain added to its input's `copies`.
Data merge_views(const Data& scores, size_t copies, Context& context) {
  const size_t views = scores.copies / copies;
  if (views == 1) return scores;
  Data merged(share(collect_rows(scores.averaged(views, context))), key_of(scores.key(), views));
  merged.copies = copies;
  merged.labels.names = scores.labels.names;
  for (size_t i = 0; i < scores.labels.size(); i += views)
    merged.labels.classes.push_back(scores.labels.classes[i]);
  return merged;
}

}  // namespace

Chain::Chain(const Recipe& recipe, std::optional<Kind> input) {
  require(!recipe.empty(), "the recipe is empty");
  for (const StageCall& call : recipe) {
    add(call, input);
    input = gives_;
  }
}

void Chain::add(const StageCall& call, std::optional<Kind> input) {
  const Stage& stage = stage_called(call.name);
  const Kind given = input.value_or(stage.takes[0]);
  const std::optional<Kind> taken = accepted(given, stage.takes);
  if (!taken || (!input && given == Kind::kernel)) {
    const std::string mend = !input ? "gaussian"
                             : given < stage.takes[0] || given == Kind::kernel
                                 ? bridge(given, stage.takes[0])
                                 : "";
    call.name.refuse(mercer::text(
        stage.name, " takes ", name(stage.takes[0]), ", but ",
        !input ? "nothing precedes it"
               : mercer::text(steps_.empty() ? "the input holds " : last_.text + " gives ",
                              name(given)),
        mend.empty() ? "" : "; put a stage such as `" + mend + "` before it"));
  }
  std::vector<Chain> members = member_chains(call, stage, input);
  std::vector<std::string> brief, full, defaults;
  for (const Chain& member : members) {
    brief.push_back(member.text_);
    full.push_back(member.full_text_);
  }
  const std::shared_ptr<Step> step = steps_.emplace_back(stage.make());
  Options options;
  step->declare(options);
  for (const Option& option : options.all) defaults.push_back(option.get());
  set_options(call, options);
  for (size_t i = 0; i < defaults.size(); ++i) {
    full.push_back(options.all[i].name + "=" + options.all[i].get());
    if (options.all[i].get() != defaults[i]) brief.push_back(full.back());
  }
  step->set_identity(stage.name, call_text(stage.name, full));
  try {
    step->prepare(members);
  } catch (const InputError& error) {
    call.name.refuse(error.what());
  }
  text_ += (text_.empty() ? "" : " | ") + call_text(stage.name, brief);
  full_text_ += (full_text_.empty() ? "" : " | ") + call_text(stage.name, full);
  gives_ = stage.gives.value_or(*taken);
  last_ = call.name;
}

void Chain::require_gives(Kind wanted) const {
  if (accepted(gives_, {wanted})) return;
  const std::string mend = gives_ == Kind::scores ? "" : bridge(gives_, wanted);
  last_.refuse(mercer::text("the chain must end in ", name(wanted), ", but ", last_.text, " gives ",
                            name(gives_),
                            mend.empty() ? "" : "; add for example `| " + mend + "`"));
}

bool Chain::learns() const {
  return std::ranges::any_of(steps_, [](const auto& step) { return step->learns(); });
}

Data Chain::train(Data data, Context& context) {
  const size_t copies = data.copies;
  for (const auto& step : steps_) data = step->train(data, context);
  return gives_ == Kind::scores ? merge_views(data, copies, context) : data;
}

Data Chain::run(Data data, Context& context) const {
  const size_t copies = data.copies;
  for (const auto& step : steps_) data = step->run(data, context);
  return gives_ == Kind::scores ? merge_views(data, copies, context) : data;
}

void Chain::fields(Archive& archive) {
  for (const auto& step : steps_) step->fields(archive);
}

}  // namespace mercer
