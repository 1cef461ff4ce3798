#include "call.h"

#include <array>
#include <cstring>

#include "mercer/core/cancel.h"
#include "mercer/pipeline/version.h"
#include "own_stages.h"

namespace mercer::c {
namespace {

Path cache_folder(const char* given) {
  if (given == nullptr) return {};
  return *given == '\0' ? Cache::default_folder() : Path(given);
}

mercer_status status_of(const std::exception& error) {
  if (dynamic_cast<const Cancelled*>(&error) != nullptr) return MERCER_STOPPED;
  if (dynamic_cast<const OverBudget*>(&error) != nullptr ||
      dynamic_cast<const std::bad_alloc*>(&error) != nullptr)
    return MERCER_NO_MEMORY;
  if (dynamic_cast<const InputError*>(&error) != nullptr) return MERCER_BAD_INPUT;
  return dynamic_cast<const std::system_error*>(&error) != nullptr ? MERCER_SYSTEM_FAILED
                                                                   : MERCER_FAILED;
}

}  // namespace

// No key can stand for the code of the caller's stages, so nothing of theirs goes to disk.
Call::Call(const mercer_call& host)
    : context{.seed = host.seed,
              .cache = Cache(cache_folder(host.stage_count == 0 ? host.cache : nullptr))},
      served(host.stage_count > 0 ? std::make_shared<Call*>(this) : nullptr),
      host_(host) {
  context.progress.on_warning = [this](const std::string& line) { give("warning", Texts{line}); };
  if (host.progress == nullptr) return;
  context.progress.on_advance = [this](std::string_view task, size_t done, size_t total) {
    advance(task, done, total);
  };
}

void* Call::room(const char* name, const mercer_array& layout) {
  const std::lock_guard lock(one_at_a_time_);
  void* place = host_.result(host_.user, name, &layout);
  if (place == nullptr) throw Cancelled();
  return place;
}

void Call::give(const char* name, const Texts& texts) {
  std::string bytes;
  for (const std::string& one : texts) bytes.append(one, 0, one.find('\0')).push_back('\0');
  give_bytes(name, bytes);
}

void Call::give_table(const std::vector<Texts>& rows) {
  Texts cells;
  for (const Texts& row : rows) cells.insert(cells.end(), row.begin(), row.end());
  give("cells", cells);
  give("columns", Indices{rows[0].size()});
}

void Call::give_bytes(const char* name, std::string_view bytes) {
  std::ranges::copy(bytes, room<char>(name, {bytes.size()}));
}

void Call::give_samples(const Vectors& items, Indices shape) {
  const size_t width = items.width();
  if (shape.empty()) shape = {width};
  shape.insert(shape.begin(), items.size());
  auto* rows = room<float>("samples", shape);
  Meter meter(context.progress, "features", items.size());
  visit_rows(items, 0, items.size(), width, meter, [&](size_t i, std::span<const float> values) {
    std::ranges::copy(values, rows + i * width);
  });
}

void Call::give_images(const ImageSet& images, bool of_one_size) {
  const auto axes = [](const Image& one) {
    return Indices{one.height(), one.width(), one.channels()};
  };
  if (of_one_size) return give_samples(images.map(interleaved_pixels), axes(images[0]));
  in_order(images, [&](const Image& image) {
    std::ranges::copy(interleaved_pixels(image).flat(), room<float>("image", axes(image)));
  });
}

void Call::compute(size_t stage, const mercer_array& x, const mercer_array& y,
                   const std::function<void(const mercer_array*)>& take) {
  const std::lock_guard lock(one_at_a_time_);
  std::array<mercer_array, 2> reply{};
  if (host_.compute(host_.user, stage, &x, &y, reply.data()) != 0) throw Cancelled();
  take(reply.data());
}

void Call::advance(std::string_view task, size_t done, size_t total) {
  const std::lock_guard lock(one_at_a_time_);
  if (watch_.seconds() < next_report_) return;
  next_report_ = watch_.seconds() + 0.1;
  host_.progress(host_.user, std::string(task).c_str(), done, total);
}

mercer_status guarded(const mercer_call* host, const std::function<void(Call&)>& work) noexcept
    try {
  static const mercer_flag never;
  const Cancellable stoppable((host->stop != nullptr ? *host->stop : never).raised);
  Call call(*host);
  const StageScope scope(own_stages(*host, call));
  work(call);
  return MERCER_DONE;
} catch (const std::exception& error) {
  const std::string_view message(error.what(), std::strlen(error.what()) + 1);
  const mercer_array layout{nullptr, message.size(), type_name<char>, 1, {message.size()}};
  if (void* place = host->result(host->user, "error", &layout))
    std::ranges::copy(message, static_cast<char*>(place));
  return status_of(error);
}

}  // namespace mercer::c

mercer_flag* mercer_new_flag() { return new (std::nothrow) mercer_flag; }
void mercer_set_flag(mercer_flag* flag, int raised) { flag->raised = raised != 0; }
void mercer_free_flag(mercer_flag* flag) { delete flag; }
void mercer_set_threads(size_t threads) { mercer::set_thread_count(threads); }
void mercer_set_memory(size_t bytes) { mercer::set_memory_budget(bytes); }
const char* mercer_version() { return mercer::version().data(); }
