#include "mercer/data/labels.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "mercer/core/error.h"

namespace mercer {
namespace {

/// Each class's rows in random order. Neither that nor the order of the classes depends on how the
/// classes are numbered.
std::vector<Indices> shuffled_members(const Labels& labels, uint64_t seed) {
  std::vector<Indices> members = labels.members();
  std::erase_if(members, [](const Indices& rows) { return rows.empty(); });
  std::sort(members.begin(), members.end());
  Random random(seed);
  for (Indices& rows : members) random.shuffle(rows);
  return members;
}

void require_class_sizes(const Labels& labels, size_t least, const std::string& purpose) {
  const std::vector<Indices> members = labels.members();
  for (size_t c = 0; c < members.size(); ++c) {
    require(members[c].size() >= least, "class ", excerpt(labels.names[c]), " has only ",
            members[c].size(), " rows, too few for ", purpose);
  }
}

/// In each class, of n shuffled rows, the first cuts(n).first train and those up to .second test.
template <class Cuts>
Split cut_classes(const Labels& labels, uint64_t seed, Cuts cuts) {
  Split split;
  for (const Indices& rows : shuffled_members(labels, seed)) {
    const auto [middle, end] = cuts(rows.size());
    for (size_t i = 0; i < end; ++i)
      (i < middle ? split.training : split.held_out).push_back(rows[i]);
  }
  std::ranges::sort(split.training);
  std::ranges::sort(split.held_out);
  return split;
}

}  // namespace

Labels::Labels(const std::vector<std::string>& row_names) {
  const auto rank = [](const std::string& name) {
    const double value = parse_number(name).value_or(HUGE_VAL);
    return std::pair(std::isnan(value) ? HUGE_VAL : value, name);
  };
  std::map<std::pair<double, std::string>, size_t> numbers;
  for (const std::string& name : row_names) numbers[rank(name)];
  for (auto& [key, number] : numbers) {
    number = names.size();
    names.push_back(key.second);
  }
  for (const std::string& name : row_names) classes.push_back(numbers[rank(name)]);
}

Labels::Labels(Indices numbers) : classes(std::move(numbers)) {
  for (const size_t number : classes) {
    while (names.size() <= number) names.push_back(std::to_string(names.size()));
  }
}

Labels Labels::picked(const Indices& rows) const {
  Labels part;
  part.classes = pick(classes, rows);
  part.names = names;
  return part;
}

std::vector<Indices> Labels::members() const {
  std::vector<Indices> rows(class_count());
  for (size_t i = 0; i < size(); ++i) rows[classes[i]].push_back(i);
  return rows;
}

Indices Labels::by_class() const {
  std::vector<Indices> groups = members();
  std::ranges::sort(groups);
  Indices rows;
  for (const Indices& group : groups) rows.insert(rows.end(), group.begin(), group.end());
  return rows;
}

void Labels::require_learnable(size_t rows) const {
  require(size() > 0, "this needs labels: give --labels");
  require(size() == rows, "there are ", rows, " rows but ", size(), " labels");
  require(class_count() > 1, "every row has the class ", excerpt(names[0]),
          "; classifying needs at least two");
  require_class_sizes(*this, 1, "training");
}

std::vector<Split> stratified_folds(const Labels& labels, size_t folds, uint64_t seed) {
  require(folds >= 2, "cross-validation needs at least 2 folds");
  require_class_sizes(labels, folds, text(folds, " folds"));
  Indices fold_of(labels.size());
  size_t dealt = 0;
  for (const Indices& rows : shuffled_members(labels, seed)) {
    for (const size_t row : rows) fold_of[row] = dealt++ % folds;
  }
  std::vector<Split> splits(folds);
  for (size_t fold = 0; fold < folds; ++fold) {
    for (size_t row = 0; row < labels.size(); ++row) {
      (fold_of[row] == fold ? splits[fold].held_out : splits[fold].training).push_back(row);
    }
  }
  return splits;
}

Split stratified_holdout(const Labels& labels, double share, uint64_t seed, size_t copies) {
  Indices originals = all_indices(labels.size() / copies);
  for (size_t& row : originals) row *= copies;
  const Split split = cut_classes(labels.picked(originals), seed, [&](size_t n) {
    return std::pair(n - static_cast<size_t>(share * n), n);
  });
  return {with_copies(split.training, copies), with_copies(split.held_out, copies)};
}

std::vector<Split> per_class_splits(const Labels& labels, size_t training, size_t held_out,
                                    size_t repeats, uint64_t seed) {
  require(training > 0 && repeats > 0, "the training size and the repeats must be positive");
  require_class_sizes(labels, training + 1,
                      text("training on ", training, " and testing on the rest"));
  std::vector<Split> splits(repeats);
  for (size_t repeat = 0; repeat < repeats; ++repeat) {
    splits[repeat] = cut_classes(labels, Random(seed, repeat).next(), [&](size_t n) {
      return std::pair(training, held_out == 0 ? n : std::min(n, training + held_out));
    });
  }
  return splits;
}

Indices with_copies(const Indices& rows, size_t copies) {
  Indices expanded(rows.size() * copies);
  for (size_t i = 0; i < expanded.size(); ++i) expanded[i] = rows[i / copies] * copies + i % copies;
  return expanded;
}

}  // namespace mercer
