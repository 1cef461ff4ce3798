// The C interface to models.
#include "inputs.h"
#include "mercer/pipeline/kernel_samples.h"
#include "mercer/report/table.h"

using namespace mercer;
using namespace mercer::c;

struct mercer_model : Model {  // NOLINT(readability-identifier-naming)
  /// Samples for it. Any stages of the caller's that it holds compute through this call from now
  /// on.
  Dataset samples(const mercer_samples& x, const std::string& name, Call& call) const {
    require(!served || call.served, "the model needs the stages that it was made with");
    if (served) *served = &call;
    return test_set(input(), x, name, call);
  }

  std::shared_ptr<Call*> served;
};

namespace {

void hand_over(Model model, mercer_model** place, Call& call) {
  const InputProfile& input = model.input();
  call.give("about", Texts{model.recipe(), std::string(name(model.gives())), input.label_type});
  call.give("width", Indices{input.kind == InputProfile::vectors ? input.shape.width : 0});
  if (!model.class_names().empty()) call.give("classes", model.class_names());
  if (!input.columns.headings.empty())
    call.give("headings", pick(input.columns.headings, input.columns.values));
  Texts chosen;
  std::vector<double> values;
  for (const Findings::Choice& choice : model.findings().choices) {
    chosen.insert(chosen.end(), {choice.stage, choice.name});
    values.push_back(choice.value);
  }
  call.give("chosen", chosen);
  call.give("chosen values", values);
  *place = new mercer_model{std::move(model), call.served};
}

/// A recipe's text, and the samples as it takes them.
struct Task {
  Task(const char* given, const mercer_samples& x, const mercer_labels& y, Call& call)
      : recipe(recipe_text(given)), data(training_set({Chain(parse_recipe(recipe))}, x, y, call)) {}
  [[nodiscard]] Chain chain() const { return Chain(parse_recipe(recipe), kind_of(data)); }

  std::string recipe;
  Dataset data;
};

void give_output(const Data& output, const Dataset& input, Call& call) {
  if (output.kind() == Kind::images)
    return call.give_images(output.images(), input.profile.shape.area() > 0);
  call.give_samples(output.rows(call.context));
}

}  // namespace

mercer_status mercer_default_recipe(const mercer_call* call, const mercer_samples* x) {
  return guarded(
      call, [&](Call& work) { work.give("recipe", Texts{default_recipe(as_they_appear(*x))}); });
}

mercer_status mercer_inspect(const mercer_call* call, const mercer_model* model) {
  return guarded(call, [&](Call& work) {
    for (const std::vector<Cells>& rows : tables_of(*model)) work.give_table(rows);
  });
}

mercer_status mercer_train_classifier(const mercer_call* call, const char* recipe,
                                      const mercer_samples* x, const mercer_labels* y,
                                      int calibrate, mercer_model** model) {
  return guarded(call, [&](Call& work) {
    const Task task(recipe, *x, *y, work);
    hand_over(Model::train(task.recipe, task.data, work.context, calibrate != 0), model, work);
  });
}

mercer_status mercer_train_regressor(const mercer_call* call, const char* recipe,
                                     const mercer_samples* x, const mercer_labels* y,
                                     mercer_model** model) {
  return guarded(call, [&](Call& work) {
    const Task task(recipe, *x, *y, work);
    hand_over(Model::train_regressor(task.recipe, task.data, work.context), model, work);
  });
}

mercer_status mercer_fit_features(const mercer_call* call, const char* recipe,
                                  const mercer_samples* x, const mercer_labels* y, int transform,
                                  mercer_model** model) {
  return guarded(call, [&](Call& work) {
    const Task task(recipe, *x, *y, work);
    const Chain chain = task.chain();
    if (chain.gives() >= Kind::kernel) chain.require_gives(Kind::vectors);
    auto [fitted, output] = Model::fit(chain, task.data, work.context);
    if (transform != 0) give_output(output, task.data, work);
    hand_over(std::move(fitted), model, work);
  });
}

mercer_status mercer_fit_kernel(const mercer_call* call, const char* recipe,
                                const mercer_samples* x, const mercer_labels* y,
                                mercer_model** model) {
  return guarded(call, [&](Call& work) {
    const Task task(recipe, *x, *y, work);
    const Chain chain = task.chain();
    chain.require_gives(Kind::kernel);
    hand_over(Model::fit(chain, task.data, work.context).first, model, work);
  });
}

mercer_status mercer_load(const mercer_call* call, const char* path, const mercer_array* bytes,
                          mercer_model** model) {
  return guarded(call, [&](Call& work) {
    hand_over(
        path != nullptr ? Model::load(path) : Model::parse(view_of(*bytes).bytes, "the model"),
        model, work);
  });
}

mercer_status mercer_save(const mercer_call* call, const mercer_model* model, const char* path) {
  return guarded(call, [&](Call& work) {
    if (path != nullptr) return model->save(path);
    work.give_bytes("bytes", model->bytes());
  });
}

void mercer_free_model(mercer_model* model) { delete model; }

mercer_status mercer_predict(const mercer_call* call, const mercer_model* model,
                             const mercer_samples* x, int probabilities) {
  return guarded(call, [&](Call& work) {
    const Dataset data = model->samples(*x, "X", work);
    if (model->class_names().empty()) return work.give("scores", model->scores(data, work.context));
    const Prediction prediction = model->predict(data, work.context);
    work.give("scores", prediction.scores);
    work.give("classes", prediction.labels.classes);
    if (probabilities != 0) work.give("probabilities", model->probabilities(prediction));
  });
}

mercer_status mercer_transform(const mercer_call* call, const mercer_model* model,
                               const mercer_samples* x) {
  return guarded(call, [&](Call& work) {
    require(model->gives() != Kind::kernel, "the model gives a kernel");
    const Dataset data = model->samples(*x, "X", work);
    give_output(model->apply(data, work.context), data, work);
  });
}

mercer_status mercer_descriptors(const mercer_call* call, const mercer_model* model,
                                 const mercer_samples* x) {
  return guarded(call, [&](Call& work) {
    require(model->gives() == Kind::descriptors, "the recipe gives ", name(model->gives()),
            ", not descriptors");
    const Data output = model->apply(model->samples(*x, "X", work), work.context);
    Meter meter(work.context.progress, "descriptors", output.size());
    in_order(output.descriptors(), [&](const DescriptorSet& set) {
      work.give("values", set.values);
      auto* positions = work.room<float>("positions", {set.size(), 2});
      for (size_t i = 0; i < set.size(); ++i) {
        positions[2 * i] = set.x[i];
        positions[2 * i + 1] = set.y[i];
      }
      meter.advance();
    });
  });
}

mercer_status mercer_kernel_values(const mercer_call* call, const mercer_model* model,
                                   const mercer_samples* x, const mercer_samples* y) {
  return guarded(call, [&](Call& work) {
    require(model->gives() == Kind::kernel, "the model gives no kernel");
    const auto applied = [&](const mercer_samples& samples, const char* name) {
      return model->apply(model->samples(samples, name, work), work.context);
    };
    const Data rows = applied(*x, "X");
    work.give("values", kernel_values(rows, y != nullptr ? applied(*y, "Y") : rows, work.context));
  });
}
