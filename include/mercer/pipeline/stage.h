// The table of stages, and the step that a stage becomes in a chain. docs/extending.md shows how to
// add one.
#pragma once

#include "mercer/pipeline/data.h"
#include "mercer/pipeline/options.h"

namespace mercer {

class Step;
class Chain;

struct Stage {
  std::string name;
  std::vector<Kind> takes;    ///< for a combinator, what its members may take
  std::optional<Kind> gives;  ///< empty: the kind that it took
  std::string summary;
  std::function<std::shared_ptr<Step>()> make;
  size_t most_members = 0;  ///< a combinator's members each give `gives`
};

const std::vector<Stage>& stages();
const Stage* find_stage(std::string_view name);
/// Call it before any recipe is parsed. It returns true, to suit a static initialiser.
bool add_stage(Stage stage);

template <class Made>
std::shared_ptr<Step> make_step() {
  return std::make_shared<Made>();
}

/// A stage with its options set and, after `train`, with all that it has learned.
class Step : public std::enable_shared_from_this<Step> {
 public:
  Step() = default;
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;
  virtual ~Step() = default;

  /// Binds the options to fields, which hold their defaults.
  virtual void declare(Options& /*options*/) {}
  /// Called once the options and members are set. It may refuse them.
  virtual void prepare(std::vector<Chain>& /*members*/) {}
  [[nodiscard]] virtual bool learns() const { return false; }
  /// Learned words or filters, in the space of the step's input.
  [[nodiscard]] virtual const Matrix<float>* vocabulary() const { return nullptr; }

  /// Learns from training rows, and returns what they become.
  Data train(const Data& data, Context& context);
  /// What any rows become.
  Data run(const Data& data, Context& context) const;
  void fields(Archive& archive);

  void set_identity(std::string name, const std::string& full_text);
  [[nodiscard]] const std::string& name() const { return name_; }

 protected:
  virtual Data apply(const Data& data, Context& context) const = 0;
  /// Everything that it sets must go through `archive`.
  virtual void learn(const Data& /*data*/, Context& /*context*/) {}
  virtual void archive(Archive& /*archive*/) {}
  /// By default: `learn_once`, then `apply`.
  virtual Data fit(const Data& data, Context& context);

  /// `learn`, unless the cache has the result.
  void learn_once(const Data& data, Context& context);
  [[nodiscard]] uint64_t output_key(const Data& input) const { return key_of(key_, input.key()); }
  [[nodiscard]] Data output(const Data& input, Data::Samples samples) const {
    return {std::move(samples), output_key(input)};
  }

  /// The output that holds change(item) for each of `items`, computed on request.
  template <class Item, class Change>
  Data each(const Data& input, const LazySet<Item>& items, Context& context, Change change) const {
    return output(input, items.map([change, &context, self = shared_from_this()](Item item) {
      const Timings::Scope scope(context.timings, self->name_);
      return change(std::move(item));
    }));
  }

 private:
  Data pass(const Data& data, Context& context, const std::function<Data(const Data&)>& work) const;

  std::string name_;
  uint64_t key_ = 0;  ///< of the options and of what it learned from
};

/// A step that has something to learn.
class Learner : public Step {
 public:
  [[nodiscard]] bool learns() const final { return true; }
};

}  // namespace mercer
