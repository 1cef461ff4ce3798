#include "printing.h"

#include <iomanip>
#include <iostream>

namespace mercer::cli {
namespace {

constexpr size_t most_printed_classes = 30, most_printed_trials = 20;

template <class Item>
std::string json_array(size_t count, Item item) {
  Cells items(count);
  for (size_t i = 0; i < count; ++i) items[i] = item(i);
  return "[" + join(items, ", ") + "]";
}

std::string with_deviation(Spread spread) {
  return text(percent(spread.mean), " +- ", fixed(100 * spread.deviation, 2));
}

std::vector<std::pair<std::string, std::string>> trial_members(const Trial& trial) {
  return {{"accuracy", shortest(trial.accuracy.mean)},
          {"deviation", shortest(trial.accuracy.deviation)},
          {"mean_class_accuracy", shortest(trial.mean_class_accuracy)},
          {"recipe", json(trial.recipe)}};
}

}  // namespace

std::string printable(std::string words) {
  std::ranges::replace_if(
      words, [](unsigned char c) { return c < ' ' || c == 127; }, '?');
  return words;
}

std::string table(const std::vector<Cells>& rows) {
  const auto length = [](const std::string& cell) -> size_t {
    return std::ranges::count_if(cell, [](char c) { return (c & 0xC0) != 0x80; });
  };
  Indices widths(rows[0].size());
  for (const Cells& row : rows) {
    for (size_t j = 0; j < row.size(); ++j) widths[j] = std::max(widths[j], length(row[j]));
  }
  std::string lines;
  for (const Cells& row : rows) {
    lines += printable(row[0]) + std::string(widths[0] - length(row[0]), ' ');
    for (size_t j = 1; j < row.size(); ++j)
      lines += std::string(2 + widths[j] - length(row[j]), ' ') + printable(row[j]);
    lines += '\n';
  }
  return lines;
}

std::string json(std::string_view words) {
  std::string quoted = "\"";
  for (const unsigned char c : words) {
    quoted += c < ' ' || c == '"' || c == '\\'
                  ? text("\\u", std::hex, std::setw(4), std::setfill('0'), int{c})
                  : text(c);
  }
  return quoted + '"';
}

std::string json_object(const std::vector<std::pair<std::string, std::string>>& members) {
  Cells parts;
  for (const auto& [key, value] : members) parts.push_back(json(key) + ": " + value);
  return "{" + join(parts, ", ") + "}";
}

std::string class_tables(const Confusion& confusion) {
  const size_t classes = confusion.names.size();
  std::vector<Cells> figures{{"class", "rows", "accuracy", "precision"}}, counts{{""}};
  for (size_t k = 0; k < classes; ++k) {
    figures.push_back({confusion.names[k], fixed(confusion.class_size(k), 0),
                       percent(confusion.recall(k)), percent(confusion.precision(k))});
    // Long names are numbered, or the matrix would not fit a line.
    const bool short_names = std::ranges::all_of(
        confusion.names, [](const std::string& name) { return name.size() <= 6; });
    counts[0].push_back(short_names ? confusion.names[k] : text('#', k + 1));
    counts.push_back(
        {short_names ? confusion.names[k] : text('#', k + 1, ' ', confusion.names[k])});
    for (const double count : confusion.counts.row(k)) counts.back().push_back(fixed(count, 0));
  }
  if (classes > most_printed_classes)
    return "\n" + table(figures) + "\n--json gives the confusion matrix.\n";
  return "\n" + table(figures) + "\nconfusion matrix (rows are true classes, columns predicted)\n" +
         table(counts);
}

std::vector<std::pair<std::string, std::string>> class_members(const Confusion& confusion) {
  const size_t classes = confusion.names.size();
  return {{"classes", json_array(classes, [&](size_t k) { return json(confusion.names[k]); })},
          {"class_accuracy",
           json_array(classes, [&](size_t k) { return shortest(confusion.recall(k)); })},
          {"confusion", json_array(classes, [&](size_t k) {
             return json_array(classes, [&](size_t j) { return fixed(confusion.counts(k, j), 0); });
           })}};
}

void print(const Validation& validation, bool as_json) {
  const Spread accuracy = validation.accuracy(), by_class = validation.mean_class_accuracy();
  if (!as_json) {
    std::cout << validation.recipe << "\n\naccuracy " << with_deviation(accuracy) << " over "
              << validation.splits.size() << " splits\nmean class accuracy "
              << with_deviation(by_class) << '\n'
              << class_tables(validation.confusion());
    return;
  }
  auto members = trial_members(
      {.recipe = validation.recipe, .accuracy = accuracy, .mean_class_accuracy = by_class.mean});
  members.emplace_back("mean_class_deviation", shortest(by_class.deviation));
  members.emplace_back("splits", json_array(validation.splits.size(), [&](size_t i) {
                         return shortest(validation.splits[i].accuracy());
                       }));
  std::ranges::move(class_members(validation.confusion()), std::back_inserter(members));
  std::cout << json_object(members) << '\n';
}

void print(const Search& search, bool as_json) {
  const std::vector<Trial>& trials = search.trials;
  if (trials.empty()) {
    std::cout << (as_json ? R"({"accuracy": null, "mean_class_accuracy": null, "trials": []})"
                          : "This shard has no candidates.")
              << '\n';
    return;
  }
  if (as_json) {
    auto members = trial_members(trials[0]);
    members.emplace_back("trials", json_array(trials.size(), [&](size_t i) {
                           return json_object(trial_members(trials[i]));
                         }));
    std::cout << json_object(members) << '\n';
    return;
  }
  std::vector<Cells> rows{{"rank", "accuracy"}};
  rows[0].insert(rows[0].end(), search.axes.begin(), search.axes.end());
  for (size_t i = 0; i < std::min(trials.size(), most_printed_trials); ++i) {
    Cells& row = rows.emplace_back(Cells{text(i + 1), with_deviation(trials[i].accuracy)});
    row.insert(row.end(), trials[i].values.begin(), trials[i].values.end());
  }
  std::cout << table(rows);
  if (trials.size() > most_printed_trials)
    std::cout << "and " << trials.size() - most_printed_trials << " more, which --out FILE keeps\n";
  std::cout << "\nbest: --recipe '" << printable(trials[0].recipe) << "'\n";
}

}  // namespace mercer::cli
