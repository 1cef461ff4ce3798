#include "mercer/pipeline/cross_validation.h"

#include "mercer/classifiers/scores.h"
#include "mercer/linalg/product.h"
#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

Spread over(const std::vector<Confusion>& splits, double (Confusion::*measure)() const) {
  std::vector<double> values;
  std::ranges::transform(splits, std::back_inserter(values), measure);
  return spread_of(values);
}

}  // namespace

Spread spread_of(const std::vector<double>& values) {
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / values.size();
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, values.size() > 1 ? std::sqrt(squares / (values.size() - 1)) : 0};
}

Spread Validation::accuracy() const { return over(splits, &Confusion::accuracy); }

Spread Validation::mean_class_accuracy() const {
  return over(splits, &Confusion::mean_class_accuracy);
}

Matrix<float> Validation::probabilities() const {
  return mercer::probabilities(prediction.scores, fit_sharpness(prediction.scores, truth.classes));
}

Matrix<float> held_out_scores(std::string_view recipe, const Dataset& data, const Split& split,
                              Context& context) {
  Chain chain = classifier_chain(recipe, data);
  Data all(data);
  all.serves_folds = true;
  chain.train(all.picked(split.training), context);
  return *chain.run(all.whole().picked(split.held_out), context).matrix(context);
}

Validation cross_validate(std::string_view recipe, const Dataset& data,
                          const std::vector<Split>& splits, Context& context) {
  Validation result{.recipe = classifier_chain(recipe, data).text()};
  for (const Split& split : splits)
    result.rows.insert(result.rows.end(), split.held_out.begin(), split.held_out.end());
  result.truth = data.labels.picked(result.rows);
  Matrix<float> scores(result.rows.size(), data.labels.class_count());
  size_t filled = 0;
  for (const Split& split : splits) {
    const Matrix<float> part = held_out_scores(recipe, data, split, context);
    copy<float>(part, scores.row_range(filled, filled + part.rows()));
    filled += part.rows();
    const Confusion& confusion =
        result.splits.emplace_back(data.labels.picked(split.held_out), largest_in_rows(part));
    context.progress.report({"fold", "accuracy", result.splits.size(), confusion.accuracy(),
                             text("of ", splits.size())});
  }
  result.prediction.labels.names = data.labels.names;
  result.prediction.labels.classes = largest_in_rows(scores);
  result.prediction.scores = std::move(scores);
  return result;
}

}  // namespace mercer
