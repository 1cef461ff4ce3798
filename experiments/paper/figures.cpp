// The tables and figures of the SKDES paper, on any folder of classes. Each prints a Markdown
// table, and a figure is also drawn into FIGURE.svg.
#include <iostream>
#include <ranges>

#include "mercer/pipeline/cross_validation.h"
#include "mercer/report/plot.h"
#include "mercer/simd/simd.h"

namespace {

using namespace mercer;
using Words = std::vector<std::string>;

const Words types{"gradient", "colour", "shape"};

/// A recipe for each x.
struct Curve {
  std::string name;
  std::vector<double> xs;
  std::function<std::string(double)> recipe;
};

class Paper {
 public:
  Paper(const Path& folder, size_t training, size_t test, size_t repeats)
      : data_(read_dataset(folder)),
        splits_(per_class_splits(data_.labels, training, test, repeats, 0)) {}

  /// Split by split, so that the combination finds each descriptor's features in the cache.
  void table() {
    std::map<std::string, std::vector<double>> results;
    for (const Split& split : splits_) {
      for (const std::string method : {"kdes", "skdes"}) {
        for (const std::string& name :
             {method + "-gradient", method + "-colour", method + "-shape", method}) {
          const Stopwatch watch;
          results[name].push_back(100 * cross_validate(recipe_text(name), data_, {split}, context_)
                                            .mean_class_accuracy()
                                            .mean);
          std::cerr << name << ": " << fixed(results[name].back(), 2) << "% in "
                    << fixed(watch.seconds(), 0) << " s\n";
        }
      }
    }
    const auto cell = [&](const std::string& name) {
      return text(fixed(spread_of(results[name]).mean, 1), " ± ",
                  fixed(spread_of(results[name]).deviation, 1));
    };
    std::cout << "| Descriptor | KDES | SKDES |\n| --- | --- | --- |\n";
    for (const std::string& type : types)
      std::cout << "| " << type << " | " << cell("kdes-" + type) << " | " << cell("skdes-" + type)
                << " |\n";
    std::cout << "| combined | " << cell("kdes") << " | " << cell("skdes") << " |\n";
  }

  std::string figure2() {
    Plot penalty{"(a) Trace penalty", "log10 penalty"}, gamma{"(b) EMK's rate", "log10 gamma"};
    for (const std::string& type : types) {
      const std::vector<Series> both = curves(
          reduced(type),
          {{type,
            {-7, -5, -3, -2, -1},
            [](double x) {
              return text("skdes(penalty=", std::pow(10, x), ") | ", quickly_encoded("k=400"));
            }},
           {type, {-1, 0, 1, 2}, [](double x) {
              return "skdes | " + quickly_encoded(text("k=400, gamma=", std::pow(10, x)));
            }}});
      penalty.series.push_back(both[0]);
      gamma.series.push_back(both[1]);
    }
    return side_by_side({finished(penalty), finished(gamma)}, 2);
  }

  std::string figure3() {
    const std::vector<double> dimensions{10, 50, 300};
    return finished(
        {"Shape descriptors, 800 words, one cell", "dimensions", "",
         curves("", {{"KDES", dimensions,
                      [](double x) { return plain("shape", x) + " | " + encoded("k=800"); }},
                     {"SKDES", dimensions, [](double x) {
                        return text(plain("shape", 1000), " | skdes(pyramid=1, rank=", x, ") | ",
                                    encoded("k=800"));
                      }}})});
  }

  std::string figure4() {
    std::vector<Curve> wanted;
    for (const auto& [name, projection] :
         {std::pair{"KDES", "pca(components=64) | "}, {"SKDES", "skdes | "}}) {
      wanted.push_back({name, {100, 200, 400, 800, 1600}, [=](double x) {
                          return projection + quickly_encoded(text("k=", x));
                        }});
      wanted.push_back({name, {1, 2, 3, 4}, [=](double x) {
                          return projection + quickly_encoded(text("k=800, pyramid=", x));
                        }});
    }
    const std::vector<Series> all = curves(reduced("shape"), wanted);
    return side_by_side({finished({"(a) Codebook", "words", "", {all[0], all[2]}}),
                         finished({"(b) Pyramid", "levels", "", {all[1], all[3]}})},
                        2);
  }

  /// The pooled descriptors of all three kinds, at 50 dimensions, on the first split.
  std::string figure7() {
    Words parts;
    Plot retrieval{"(c) Retrieval", "training images retrieved", "of the same class"};
    for (const auto& [name, title, projection] :
         {std::tuple{"KDES", "(a) ", "pca(components=50)"}, {"SKDES", "(b) ", "skdes(rank=50)"}}) {
      Words channels;
      for (const std::string& type : types)
        channels.push_back(text(reduced(type), " | ", projection, " | pool(pyramid=4) | ",
                                "standardize(scale=false) | normalize"));
      const Matrix<float> distances = distances_to_training("concat(" + join(channels, ", ") + ")");
      parts.push_back(class_kernel(text(title, name), distances).svg());
      retrieval.series.push_back(true_neighbours(name, distances));
    }
    parts.push_back(finished(retrieval));
    return side_by_side(parts, 3);
  }

 private:
  static std::string plain(const std::string& type, double components) {
    return text("resize(longest=300, shortest=45) | ",
                type == "colour" ? "resize(longest=150, shortest=23) | saturate(factor=0.07) | "
                                   "kdes(type=localcolour, size=8, step=4, exact=true"
                                 : "kdes(type=" + type,
                ", components=", components, ')');
  }
  /// Short enough to keep in memory.
  static std::string reduced(const std::string& type) {
    return plain(type, type == "shape" ? 1000 : 400) + " | pca(components=160, samples=10000)";
  }
  static std::string encoded(const std::string& options) {
    return text("emk(", options, ") | linear | svm(c=10, multiclass=ova, loss=squared)");
  }
  static std::string quickly_encoded(const std::string& options) {
    return encoded("iterations=10, samples=40000, " + options);
  }

  /// Every image's descriptors, computed once. Without a recipe, the images themselves.
  Data described(const std::string& recipe, const Split& split) {
    if (recipe.empty()) return Data(data_);
    const Data images(data_);
    const Data all = Chain(parse_recipe(recipe))
                         .fit(images.picked(split.training), context_)
                         .chain.apply(images, context_);
    Data kept(all.descriptors().kept(), all.key());
    kept.labels = data_.labels;
    return kept;
  }

  /// Each curve's recipes follow the shared `descriptors`.
  std::vector<Series> curves(const std::string& descriptors, const std::vector<Curve>& wanted) {
    std::vector<Series> all;
    for (const Curve& curve : wanted)
      all.push_back({curve.name, curve.xs, std::vector<double>(curve.xs.size())});
    for (const Split& split : splits_) {
      const Data data = described(descriptors, split);
      for (const auto& [curve, series] : std::views::zip(wanted, all)) {
        for (const auto& [x, y] : std::views::zip(series.x, series.y)) {
          y += accuracy(curve.recipe(x), data, split) / splits_.size();
        }
      }
    }
    return all;
  }

  double accuracy(const std::string& recipe, const Data& data, const Split& split) {
    const Stopwatch watch;
    const Fold fold = fit_fold(Chain(parse_recipe(recipe)), data, split, context_);
    const double score = 100 * measure(Metric::mean_class_accuracy, fold.scores,
                                       data_.labels.picked(split.held_out), false);
    std::cerr << recipe << ": " << fixed(score, 2) << "% in " << fixed(watch.seconds(), 0)
              << " s\n";
    return score;
  }

  /// A row for each test image, of squared distances.
  Matrix<float> distances_to_training(const std::string& features) {
    const Data images(data_);
    const Fit fit = Chain(parse_recipe(features)).fit(images.picked(splits_[0].training), context_);
    return pairwise(Pairing::squared_difference,
                    fit.chain.apply(images.picked(splits_[0].held_out), context_).stored(context_),
                    fit.output.stored(context_));
  }

  /// The mean Gaussian kernel between each pair of classes, in percent.
  [[nodiscard]] HeatMap class_kernel(const std::string& title, Matrix<float> distances) const {
    const Labels test = data_.labels.picked(splits_[0].held_out),
                 training = data_.labels.picked(splits_[0].training);
    simd::exp(distances.flat(), -(distances.flat().size() / simd::sum(distances.flat())));
    const std::vector<Indices> rows = test.members(), columns = training.members();
    Matrix<double> means(rows.size(), columns.size());
    for (size_t i = 0; i < test.size(); ++i) {
      for (size_t j = 0; j < training.size(); ++j) {
        const size_t a = test.classes[i], b = training.classes[j];
        means(a, b) += 100.0 * distances(i, j) / (rows[a].size() * columns[b].size());
      }
    }
    return {title, "test images", "training images", test.names, training.names, std::move(means)};
  }

  /// How many of a test image's nearest training images share its class.
  [[nodiscard]] Series true_neighbours(const std::string& name,
                                       const Matrix<float>& distances) const {
    const Indices test = pick(data_.labels.classes, splits_[0].held_out),
                  training = pick(data_.labels.classes, splits_[0].training);
    Series series{name, {1, 5, 10, 20, 40}, std::vector<double>(5)};
    for (size_t i = 0; i < test.size(); ++i) {
      Indices order = all_indices(training.size());
      std::ranges::sort(order, {}, [&](size_t j) { return distances(i, j); });
      for (const auto& [count, found] : std::views::zip(series.x, series.y)) {
        const auto nearest = order | std::views::take(static_cast<size_t>(count));
        found += 1.0 / test.size() *
                 std::ranges::count(nearest, test[i], [&](size_t j) { return training[j]; });
      }
    }
    return series;
  }

  static std::string finished(Plot plot) {
    if (plot.y_label.empty()) plot.y_label = "mean class accuracy (%)";
    std::cout << "\n| " << plot.x_label;
    for (const double x : plot.series[0].x) std::cout << " | " << x;
    std::cout << " |\n| " << join(Words(plot.series[0].x.size() + 1, "---"), " | ") << " |\n";
    for (const Series& series : plot.series) {
      std::cout << "| " << series.name;
      for (const double y : series.y) std::cout << " | " << fixed(y, 1);
      std::cout << " |\n";
    }
    return plot.svg();
  }

  Dataset data_;
  std::vector<Split> splits_;
  // A split of Caltech 101 has 4.4 GB of features for each method.
  Context context_{.cache = Cache(Cache::default_folder(), 2 * Cache::default_capacity)};
};

}  // namespace

int main(int argc, char** argv) try {
  const std::map<std::string, std::string (Paper::*)()> figures{{"figure2", &Paper::figure2},
                                                                {"figure3", &Paper::figure3},
                                                                {"figure4", &Paper::figure4},
                                                                {"figure7", &Paper::figure7}};
  const Words words(argv + 1, argv + argc);
  require(words.size() == 5 && (words[0] == "table" || figures.contains(words[0])),
          "usage: paper_figures table|figure2|figure3|figure4|figure7 FOLDER TRAIN_PER_CLASS "
          "TEST_PER_CLASS SPLITS\n"
          "The paper has 70 60 5 for UIUC Sport, 100 0 5 for Scene 15 (0 is all the rest) and 30 "
          "50 5 for Caltech 101.");
  Paper paper(words[1], std::stoul(words[2]), std::stoul(words[3]), std::stoul(words[4]));
  if (words[0] == "table") {
    paper.table();
  } else {
    write_file(words[0] + ".svg", (paper.*figures.at(words[0]))());
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
