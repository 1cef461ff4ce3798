// What a stage does, and the table of stages. docs/extending.md shows how to add one.
//
// A step is constant once its options are set. A learner is made afresh for each fit, learns once,
// and is constant from then on: fitting changes nothing that existed before it.
#pragma once

#include "mercer/core/override.h"
#include "mercer/pipeline/data.h"
#include "mercer/pipeline/findings.h"
#include "mercer/pipeline/options.h"
#include "mercer/pipeline/recipe.h"

namespace mercer {

class Chain;

/// What a step learns from. Only at the last level is it given the labels.
enum class Learns {
  nothing,
  a_choice,  ///< that every fold is likely to make alike, so they share its output
  from_rows,
  from_labels,
};

struct Traits {
  Learns learns = Learns::nothing;
  bool worth_caching = true;    ///< what it learns
  bool training_only = false;   ///< a fitted chain skips it
  bool weighs_classes = false;  ///< its scores favour some classes on purpose
  bool runs_members = false;    ///< a combinator that takes their input, not their outputs
};

class Step : public std::enable_shared_from_this<Step> {
 public:
  explicit Step(Traits traits = {}) : traits_(traits) {}
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;
  virtual ~Step() = default;

  /// Binds the options to fields, which hold their defaults.
  virtual void declare(Options& /*options*/) {}
  /// Called once the options are set. It may refuse them, and adjust the traits to them.
  virtual void prepare(const std::vector<Chain>& /*members*/) {}
  /// What any rows become. Each depends on the step and on that row alone.
  virtual Data apply(const Data& data, Context& context) const = 0;
  /// A step that may take minutes to learn from `data` says how long.
  [[nodiscard]] virtual double seconds_to_learn(const Data& /*data*/) const { return 0; }

  [[nodiscard]] const Traits& traits() const { return traits_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  /// Stands for its code, its options and all that it learned.
  [[nodiscard]] uint64_t key() const { return key_; }

 protected:
  [[nodiscard]] uint64_t output_key(const Data& input) const { return key_of(key_, input.key()); }
  [[nodiscard]] Data output(const Data& input, Data::Samples samples) const {
    return {std::move(samples), output_key(input)};
  }
  /// change(item) for each of `items`, computed on request and counted as this step's time.
  template <class Item, class Change>
  auto timed(const LazySet<Item>& items, Context& context, const Change& change) const {
    return items.map([change, &context, self = shared_from_this()](Item&& item) {
      const Timings::Scope scope(context.timings, self->name_);
      return change(std::move(item));
    });
  }
  /// The output that holds those.
  template <class Item, class Change>
  Data each(const Data& input, const LazySet<Item>& items, Context& context,
            const Change& change) const {
    return output(input, timed(items, context, change));
  }

  /// The vectors, after change(rows) has run on them in place. It must treat each row alone.
  Data changed_rows(const Data& input, Context& context,
                    const std::function<void(View<float>)>& change) const;

  [[nodiscard]] bool gives_scores() const { return gives_scores_; }

  Traits traits_;

 private:
  friend struct Link;
  friend class Learner;
  std::string name_;
  uint64_t key_ = 0;
  bool gives_scores_ = false;
};

/// Most learners write only `learn` and `archive`.
class Learner : public Step {
 public:
  explicit Learner(Learns learns = Learns::from_labels) : Step({learns}) {}

  /// Everything that `learn` sets, for the model file and the cache alike.
  virtual void archive(Archive& /*archive*/) {}
  /// Learns, and returns what the training rows become; a classifier returns none. `earlier` is the
  /// same stage of a like recipe, or null, for a solver to start from.
  virtual Data fit(const Data& data, Context& context, const Step* earlier);
  /// Learns without the rows that calibration_split holds out. Returns their scores or, if this is
  /// no classifier, what all the rows become.
  virtual Data trial(const Data& data, Context& context);
  /// In place of learning.
  void load(Archive& stream);

  Findings findings;

 protected:
  virtual void learn(const Data& /*data*/, Context& /*context*/) {}
  /// `learn`, unless the cache has the result.
  void learn_once(const Data& data, Context& context);
  void found(std::string what, double value) {
    findings.choices.push_back({name(), std::move(what), value});
  }

 private:
  friend struct Link;
  void key_by_content();
  uint64_t settings_key_ = 0;
};

/// A fifth of the images are held out. The same labels and seed give the same images, whatever
/// their copies, so all stages agree on them.
Split calibration_split(const Data& data, uint64_t seed);

struct Stage {
  /// Such as "images -> descriptors".
  [[nodiscard]] std::string signature() const;

  std::string name;
  std::vector<Kind> takes;    ///< for a combinator, what its members may take
  std::optional<Kind> gives;  ///< empty: the kind that it took
  std::string summary;
  std::function<std::shared_ptr<Step>()> make;
  size_t most_members = 0;  ///< a combinator's members each give `gives`
  uint64_t program = 0;     ///< stands for the code that holds a user's stage; add_stage sets it
};

/// The options of a step made for the purpose, which start at their defaults.
struct StageOptions : Options {
  explicit StageOptions(const Stage& stage) : step(stage.make()) { step->declare(*this); }
  /// Refuses a name or a value that no option takes.
  void set(const StageCall& call);

  std::shared_ptr<Step> step;
};

const std::vector<Stage>& stages();
const Stage* find_stage(std::string_view name);
/// Call it before any recipe is parsed. It returns true, to suit a static initialiser.
bool add_stage(Stage stage);

/// While it lives, this thread's recipes may also use these stages. A chain keeps those that it
/// uses.
class StageScope {
 public:
  explicit StageScope(std::vector<Stage> more);

 private:
  Override<std::vector<Stage>> added_;
};

template <class Made>
std::shared_ptr<Step> make_step() {
  return std::make_shared<Made>();
}

}  // namespace mercer
