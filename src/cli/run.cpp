#include "run.h"

#include <unistd.h>

#include <iostream>

#include "mercer/core/parallel.h"
#include "mercer/data/synthetic.h"
#include "mercer/data/whitening.h"

namespace mercer::cli {
namespace {

/// Generated images, whitened and written as the challenge's files are, then read like those.
Dataset demonstration(size_t count, uint64_t seed, const std::string& name) {
  const LabelledImages made = synthetic_images(count, seed);
  std::vector<std::string> lines(count);
  parallel_for(count, [&](size_t i) {
    const Image image = whiten(made.images[i]);
    for (const float value : image.flat()) lines[i].append(shortest(value)).push_back(',');
  });
  Dataset data = parse_dataset(join(lines, "\n"), name);
  data.labels = made.labels;
  return data;
}

}  // namespace

Run::Run(const Arguments& arguments)
    : context{.seed = arguments.count("seed", 0),
              .cache = Cache(arguments.has("no-cache") ? Path() : Cache::default_folder(),
                             arguments.bytes("cache-size", Cache::default_capacity))},
      arguments_(arguments),
      on_terminal_(isatty(STDERR_FILENO) != 0) {
  if (!arguments.has("quiet"))
    context.progress.on_advance = [this](std::string_view task, size_t done, size_t total) {
      advance(task, done, total);
    };
  context.progress.on_iteration = [this](const Iteration& at) {
    journal.record(at);
    if (at.solver == "fold")
      say(text("split ", at.number, ' ', at.detail, ": ", percent(at.value)));
    if (at.solver == "sum") say(text("kernel ", at.number, " has weight ", at.value));
    if (at.solver == "RDA" && at.number % 10 == 1)
      say(text("RDA iteration ", at.number, ": objective ", at.value, ", ", at.detail));
  };
  context.progress.on_warning = [this](const std::string& message) {
    clear_bar();
    std::cerr << "mercer: warning: " << message << '\n';
  };
}

Run::~Run() { clear_bar(); }

void Run::clear_bar() {
  if (std::exchange(bar_shown_, false)) std::cerr << "\r\033[K";
}

void Run::say(const std::string& line) {
  const std::lock_guard lock(mutex_);
  clear_bar();
  if (!arguments_.has("quiet")) std::cerr << line << '\n';
}

void Run::advance(std::string_view task, size_t done, size_t total) {
  constexpr size_t width = 30;
  const std::lock_guard lock(mutex_);
  if (done == 0) task_time_ = {};
  if (done >= total) clear_bar();
  if (done == 0 || done >= total || task_time_.seconds() < 0.2 ||
      since_shown_.seconds() < (on_terminal_ ? 0.1 : 5))
    return;
  since_shown_ = {};
  const std::string state = text(100 * done / total, "%, ",
                                 fixed(task_time_.seconds() * (total - done) / done, 0), " s left");
  if (!on_terminal_) {
    std::cerr << text(task, ": ", state, '\n');
    return;
  }
  std::cerr << text("\r\033[K", task, " [", std::string(width * done / total, '#'),
                    std::string(width - width * done / total, ' '), "] ", state);
  bar_shown_ = true;
}

Dataset Run::read(const Path& path, const std::optional<InputProfile>& training) const {
  ReadOptions options{
      .layout = static_cast<PixelLayout>(
          arguments_.choice("layout", {"detect", "planar", "interleaved"})),
      .table = {static_cast<Presence>(arguments_.choice("header", {"detect", "yes", "no"})),
                static_cast<Presence>(arguments_.choice("index", {"detect", "yes", "no"}))},
      .vectors = trim(arguments_.value("recipe", "")).starts_with("precomputed"),
      .like = training};
  if (arguments_.has("shape")) {
    const std::vector<size_t> sizes = whole_numbers(arguments_.value("shape"), 'x', 3);
    require(!sizes.empty(), "--shape takes HxWxC, such as 28x28x1");
    options.shape = {sizes[0], sizes[1], sizes[2]};
    require_supported(options.shape, "--shape");
  }
  return read_dataset(path, options);
}

Dataset Run::training_data() {
  const std::array sources{arguments_.has("input"), arguments_.has("data"), arguments_.has("demo")};
  require(std::ranges::count(sources, true) == 1, "give one of --input X, --data DIR and --demo");
  if (arguments_.has("demo")) {
    require(!arguments_.has("labels") && !arguments_.has("fit-on"),
            "--demo has its own labels and training rows");
    say("Using the built-in synthetic demonstration set.");
    return demonstration(1000, 1, "the synthetic training set");
  }
  const Path folder = arguments_.value("data", "");
  Dataset data = read(arguments_.value("fit-on", arguments_.value("input", folder / "Xtr.csv")));
  if (arguments_.has("labels") || arguments_.has("data"))
    data.label_from(arguments_.value("labels", folder / "Ytr.csv"));
  return data;
}

Dataset Run::test_data(const InputProfile& training) const {
  if (!arguments_.has("data")) return demonstration(500, 2, "the synthetic test set");
  return read(Path(arguments_.value("data")) / "Xte.csv", training);
}

std::vector<Split> Run::splits(const Labels& labels) const {
  labels.require_learnable(labels.size());
  if (!arguments_.has("train-per-class")) {
    require(!arguments_.has("test-per-class") && !arguments_.has("repeats"),
            "--test-per-class and --repeats need --train-per-class");
    return stratified_folds(labels, arguments_.count("folds", 5, 2), context.seed);
  }
  require(!arguments_.has("folds"), "give --folds or --train-per-class, not both");
  return per_class_splits(labels, arguments_.count("train-per-class", 0, 1, 1'000'000'000),
                          arguments_.count("test-per-class", 0, 1, 1'000'000'000),
                          arguments_.count("repeats", 5, 1, 10'000), context.seed);
}

}  // namespace mercer::cli
