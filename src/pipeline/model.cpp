#include "mercer/pipeline/model.h"

#include "mercer/classifiers/scores.h"
#include "mercer/core/override.h"
#include "mercer/linalg/product.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

constexpr size_t prediction_batch = 10'000;

/// Some samples as a Data of their own, so that no stage computes the rest.
Data batch_of(const Dataset& data, size_t begin, size_t end) {
  if (end - begin == data.size()) return Data(data).whole();
  const Indices rows = index_range(begin, end);
  const Data part = Data(data).picked(rows);
  if (const auto* matrix = part.held_as<SharedMatrix>())
    return {share(pick_rows(**matrix, rows)), part.key()};
  return {kind_of(data) == Kind::images ? Data::Samples(part.images()) : part.descriptors(),
          part.key()};
}

}  // namespace

Chain classifier_chain(std::string_view recipe, const Dataset& data) {
  Chain chain(parse_recipe(recipe), kind_of(data));
  chain.require_gives(Kind::scores);
  data.labels.require_learnable(data.size());
  return chain;
}

Model Model::train(std::string_view recipe, const Dataset& data, Context& context, bool calibrate) {
  Model model(classifier_chain(recipe, data), data.profile);
  model.class_names_ = data.labels.names;
  const Override calibrating(context.calibrating, calibrate);
  const Data held_out = model.chain_.train(Data(data), context);
  model.sharpness_ = fit_sharpness(*held_out.matrix(context), held_out.labels.classes);
  return model;
}

Prediction Model::predict(const Dataset& data, Context& context) const {
  data.require_like(input_);
  Prediction prediction{.scores = Matrix<float>(data.size(), class_names_.size())};
  for (size_t begin = 0; begin < data.size(); begin += prediction_batch) {
    const size_t end = std::min(data.size(), begin + prediction_batch);
    copy<float>(*chain_.run(batch_of(data, begin, end), context).matrix(context),
                prediction.scores.row_range(begin, end));
  }
  prediction.labels.names = class_names_;
  prediction.labels.classes = largest_in_rows(prediction.scores);
  return prediction;
}

Matrix<float> Model::probabilities(const Prediction& prediction) const {
  return mercer::probabilities(prediction.scores, sharpness_);
}

void Model::write(Archive& archive) const {
  Model copy = *this;
  std::string recipe = chain_.full_text();
  archive(recipe, copy.input_);
  copy.fields(archive);
}

void Model::save(const Path& path) const {
  save_archive(path, [this](Archive& archive) { write(archive); });
}

std::string Model::bytes() const {
  std::string all;
  write_archive([&](std::string_view part) { all += part; },
                [this](Archive& archive) { write(archive); });
  return all;
}

Model Model::load(const Path& path) { return parse(InputFile(path).bytes(), path); }

Model Model::parse(std::string_view bytes, const std::string& name) {
  std::optional<Model> model;
  read_archive(bytes, name, [&](Archive& archive) {
    std::string recipe;
    InputProfile input;
    archive(recipe, input);
    require(input.kind <= static_cast<size_t>(Kind::vectors), "its kind of input is unknown");
    model = Model(Chain(parse_recipe(recipe), static_cast<Kind>(input.kind)), input);
    model->chain_.require_gives(Kind::scores);
    model->fields(archive);
    require(model->class_names_.size() > 1, "it has no classes");
  });
  return std::move(model).value();
}

}  // namespace mercer
