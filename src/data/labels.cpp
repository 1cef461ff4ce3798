#include "mercer/data/labels.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "mercer/linalg/rows.h"

namespace mercer {
namespace {

/// The rows of each group. Single rows come class by class, in random order within a class. The
/// order does not depend on how the classes or groups are numbered.
std::vector<Indices> shuffled_groups(const Labels& labels, uint64_t seed) {
  require(labels.groups.empty() || labels.groups.size() == labels.size(), "there are ",
          labels.size(), " labels but ", labels.groups.size(), " groups");
  std::vector<Indices> members = labels.members(), groups;
  std::sort(members.begin(), members.end());
  std::unordered_map<size_t, size_t> places;
  Random random(seed);
  for (Indices& rows : members) {
    random.shuffle(rows);
    for (const size_t row : rows) {
      if (labels.groups.empty()) {
        groups.push_back({row});
        continue;
      }
      const auto [place, is_new] = places.try_emplace(labels.groups[row], groups.size());
      (is_new ? groups.emplace_back() : groups[place->second]).push_back(row);
    }
  }
  // Groups may span classes, and those of the first class must not always be served first.
  if (groups.size() < labels.size()) random.shuffle(groups);
  return groups;
}

void require_class_sizes(const Labels& labels, size_t least, const std::string& purpose) {
  const std::vector<Indices> members = labels.members();
  for (size_t c = 0; c < members.size(); ++c) {
    require(members[c].size() >= least, "class ", excerpt(labels.names[c]), " has only ",
            members[c].size(), " rows, too few for ", purpose);
  }
}

/// How many rows of a class each side of a split should get.
struct Quota {
  size_t training, held_out;
};

/// Fills each class's quota(its size), training first. With `exact`, rows past a quota go unused;
/// otherwise all rows are used, and a group goes where most of it is wanted.
template <class QuotaOf>
Split cut_classes(const Labels& labels, uint64_t seed, bool exact, QuotaOf quota) {
  Indices to_train, to_hold_out;
  for (const Indices& rows : labels.members()) {
    to_train.push_back(quota(rows.size()).training);
    to_hold_out.push_back(quota(rows.size()).held_out);
  }
  std::vector<bool> trained(labels.class_count());
  enum Side : uint8_t { unused, training, held_out };
  std::vector<Side> sides(labels.size());
  Indices counts(labels.class_count());
  for (const Indices& group : shuffled_groups(labels, seed)) {
    for (const size_t row : group) ++counts[labels.classes[row]];
    size_t wanted = 0;
    bool needed = exact;
    for (const size_t row : group) {
      const size_t c = labels.classes[row];
      wanted += std::min(std::exchange(counts[c], 0), to_train[c]);
      needed = needed || !trained[c];
    }
    const bool trains = wanted > 0 && (needed || 2 * wanted >= group.size());
    for (const size_t row : group) {
      const size_t c = labels.classes[row];
      size_t& left = (trains ? to_train : to_hold_out)[c];
      if (left > 0 || !exact) sides[row] = trains ? training : held_out;
      if (left > 0) --left;
      if (trains) trained[c] = true;
    }
  }
  Split split;
  for (size_t row = 0; row < sides.size(); ++row) {
    if (sides[row] != unused)
      (sides[row] == training ? split.training : split.held_out).push_back(row);
  }
  return split;
}

}  // namespace

Labels::Labels(const std::vector<std::string>& row_names) {
  const auto rank = [](const std::string& name) {
    const double value = parse_number(name).value_or(HUGE_VAL);
    return std::pair(std::isnan(value) ? HUGE_VAL : value, name);
  };
  std::unordered_map<std::string_view, size_t> numbers;
  for (const std::string& name : row_names) {
    if (numbers.try_emplace(name).second) names.push_back(name);
  }
  std::ranges::sort(names, {}, rank);
  for (size_t k = 0; k < names.size(); ++k) numbers[names[k]] = k;
  for (const std::string& name : row_names) classes.push_back(numbers[name]);
}

Labels::Labels(Indices numbers) : classes(std::move(numbers)) {
  for (const size_t number : classes) {
    while (names.size() <= number) names.push_back(std::to_string(names.size()));
  }
}

Labels Labels::of_targets(Matrix<float> targets) {
  Labels labels(Indices(targets.rows()));
  labels.targets = std::move(targets);
  return labels;
}

Labels Labels::picked(const Indices& rows) const {
  Labels part;
  part.classes = pick(classes, rows);
  part.names = names;
  if (!groups.empty()) part.groups = pick(groups, rows);
  if (!targets.empty()) part.targets = pick_rows(targets, rows);
  return part;
}

std::vector<Indices> Labels::members() const {
  std::vector<Indices> rows(class_count());
  for (size_t i = 0; i < size(); ++i) rows[classes[i]].push_back(i);
  return rows;
}

Indices Labels::by_class() const {
  std::vector<Indices> runs = members();
  std::ranges::sort(runs);
  Indices rows;
  for (const Indices& run : runs) rows.insert(rows.end(), run.begin(), run.end());
  return rows;
}

void Labels::require_learnable(size_t rows) const {
  require(size() > 0, "this needs labels: give --labels FILE, or --label-column NAME|N");
  require(size() == rows, "there are ", rows, " rows but ", size(), " labels");
  require(targets.empty(), "a stage of the recipe needs classes; only ridge learns from numbers");
  require(class_count() > 1, "every row has the class ", excerpt(names[0]),
          "; classifying needs at least two");
  require_class_sizes(*this, 1, "training");
}

void Labels::require_classes() const {
  std::vector<double> values;
  for (const std::string& name : names) {
    const auto value = parse_number(name);
    if (!value) return;
    values.push_back(*value);
  }
  if (values.empty()) return;
  const bool whole = std::ranges::all_of(values, [](double v) { return v == std::floor(v); });
  const bool gaps = std::ranges::max(values) - std::ranges::min(values) >= 1.2 * class_count();
  const bool many = class_count() > 20, mostly_new = 2 * class_count() > size();
  const size_t lone = std::ranges::count(members(), 1U, &Indices::size);
  const bool measured = whole ? many && (mostly_new || (gaps && 5 * lone > class_count()))
                              : many || (mostly_new && class_count() > 5);
  require(!measured, "the labels are measurements, not classes: ", size(), " rows have ",
          class_count(), " different numbers, from ", names.front(), " to ", names.back(),
          ". --label-column NAME|N chooses another column; if these are classes, name them in "
          "words, such as c",
          names.front());
}

Indices Labels::stray_classes() const {
  const std::vector<Indices> rows = members();
  const size_t full = std::ranges::count_if(rows, [](const Indices& of) { return of.size() >= 5; });
  Indices strays = all_indices(class_count());
  std::erase_if(strays, [&](size_t c) { return rows[c].size() != 1 || 2 * full <= class_count(); });
  return strays;
}

void Labels::group_by(const Indices& keys) {
  require(keys.size() == size(), "there are ", size(), " labels but ", keys.size(), " groups");
  // Union-find, in which a group is named after its first row.
  Indices leaders = all_indices(size());
  const auto leader = [&](size_t row) {
    while (leaders[row] != row) row = leaders[row] = leaders[leaders[row]];
    return row;
  };
  const auto unite = [&](const Indices& by) {
    std::unordered_map<size_t, size_t> first_rows(by.size());
    for (size_t row = 0; row < by.size(); ++row) {
      const size_t a = leader(row), b = leader(first_rows.try_emplace(by[row], row).first->second);
      leaders[std::max(a, b)] = std::min(a, b);
    }
  };
  unite(groups);
  unite(keys);
  for (size_t row = 0; row < size(); ++row) leaders[row] = leaders[leaders[row]];
  groups = leaders == all_indices(size()) ? Indices{} : leaders;
}

void require_sound(const std::vector<Split>& splits, size_t rows) {
  require(!splits.empty(), "there are no splits");
  for (size_t k = 0; k < splits.size(); ++k) {
    const auto& [training, held_out] = splits[k];
    require(!training.empty() && !held_out.empty(), "split ", k + 1, " has an empty side");
    require(std::max(std::ranges::max(training), std::ranges::max(held_out)) < rows, "split ",
            k + 1, " names a row beyond the ", rows, " that there are");
    std::vector<bool> trained(rows);
    for (const size_t row : training) trained[row] = true;
    require(std::ranges::none_of(held_out, [&](size_t row) -> bool { return trained[row]; }),
            "split ", k + 1, " both trains on a row and holds it out");
  }
}

std::vector<Split> stratified_folds(const Labels& labels, size_t folds, uint64_t seed) {
  require(folds >= 2, "cross-validation needs at least 2 folds");
  std::vector<Indices> groups = shuffled_groups(labels, seed);
  require(groups.size() >= folds, "there are only ", groups.size(),
          labels.groups.empty() ? " rows" : " groups (identical rows count as one)",
          ", too few for ", folds, " folds (--folds sets their number)");
  // Largest first, each group joins the fold that has least of its classes, then the smallest.
  std::ranges::stable_sort(groups, std::greater{}, &Indices::size);
  const std::vector<Indices> members = labels.members();
  std::vector<Indices> counts(labels.class_count(), Indices(folds));
  Indices fold_of(labels.size()), sizes(folds);
  for (const Indices& group : groups) {
    const size_t fold = std::ranges::min(all_indices(folds), {}, [&](size_t f) {
      double share = 0;
      for (const size_t row : group)
        share += 1.0 * counts[labels.classes[row]][f] / members[labels.classes[row]].size();
      return std::pair(share, sizes[f]);
    });
    sizes[fold] += group.size();
    for (const size_t row : group) {
      ++counts[labels.classes[row]][fold];
      fold_of[row] = fold;
    }
  }
  return splits_of_folds(fold_of);
}

std::vector<Split> repeated_folds(const Labels& labels, size_t folds, size_t repeats,
                                  uint64_t seed) {
  std::vector<Split> splits;
  for (size_t r = 0; r < repeats; ++r) {
    std::ranges::move(stratified_folds(labels, folds, r == 0 ? seed : scramble(seed) + r),
                      std::back_inserter(splits));
  }
  return splits;
}

std::vector<Split> splits_of_folds(const Indices& folds) {
  std::vector<Split> splits(std::ranges::max(folds) + 1);
  for (size_t f = 0; f < splits.size(); ++f) {
    for (size_t row = 0; row < folds.size(); ++row)
      (folds[row] == f ? splits[f].held_out : splits[f].training).push_back(row);
  }
  return splits;
}

Indices folds_of_splits(const std::vector<Split>& splits, size_t rows) {
  Indices folds(rows, SIZE_MAX);
  size_t held_out = 0;
  for (size_t f = 0; f < splits.size(); held_out += splits[f++].held_out.size()) {
    for (const size_t row : splits[f].held_out) folds[row] = f;
  }
  return held_out == rows && !std::ranges::contains(folds, SIZE_MAX) ? folds : Indices{};
}

Split stratified_holdout(const Labels& labels, double share, uint64_t seed, size_t copies) {
  Indices originals = all_indices(labels.size() / copies);
  if (share == 0) return {with_copies(originals, copies), {}};
  for (size_t& row : originals) row *= copies;
  const Split split = cut_classes(labels.picked(originals), seed, false, [&](size_t n) {
    const auto held_out = static_cast<size_t>(share * n);
    return Quota{n - held_out, held_out};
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
    splits[repeat] = cut_classes(labels, Random(seed, repeat).next(), true, [&](size_t n) {
      return Quota{training, held_out == 0 ? n : held_out};
    });
    require(!splits[repeat].held_out.empty(), "training on ", training,
            " rows of each class leaves no group to test on");
  }
  return splits;
}

Indices with_copies(const Indices& rows, size_t copies) {
  Indices expanded(rows.size() * copies);
  for (size_t i = 0; i < expanded.size(); ++i) expanded[i] = rows[i / copies] * copies + i % copies;
  return expanded;
}

}  // namespace mercer
