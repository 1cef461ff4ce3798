// One call through the C interface: its context, its results, and what becomes of an exception.
#pragma once

#include "mercer/c/mercer.h"
#include "mercer/linalg/rows.h"
#include "mercer/pipeline/model.h"

struct mercer_flag {  // NOLINT(readability-identifier-naming)
  std::atomic<bool> raised = false;
};

namespace mercer::c {

using Texts = std::vector<std::string>;

template <class T>
constexpr const char* type_name = std::is_same_v<T, float>    ? "<f4"
                                  : std::is_same_v<T, double> ? "<f8"
                                  : std::is_same_v<T, size_t> ? "<u8"
                                                              : "|u1";

template <class T>
mercer_array array_of(const T* data, const Indices& shape) {
  mercer_array array{data, sizeof(T), type_name<T>, shape.size()};
  std::ranges::copy(shape, array.shape);
  for (const size_t length : shape) array.bytes *= length;
  return array;
}

/// Computes a few items at a time in parallel, and visits them one after another.
template <class Item, class Visit>
void in_order(const LazySet<Item>& items, Visit visit) {
  const size_t batch = 4 * thread_count();
  for (size_t first = 0; first < items.size(); first += batch) {
    std::vector<Item> made(std::min(batch, items.size() - first));
    parallel_while_room(made.size(), [&](size_t i) { made[i] = items[first + i]; });
    for (const Item& item : made) visit(item);
  }
}

class Call {
 public:
  explicit Call(const mercer_call& host);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() = default;

  /// Room for a result, in the caller's memory.
  template <class T>
  T* room(const char* name, const Indices& shape) {
    return static_cast<T*>(room(name, array_of<T>(nullptr, shape)));
  }
  template <class T>
  void give(const char* name, const Matrix<T>& values) {
    const View place(room<T>(name, {values.rows(), values.cols()}), values.rows(), values.cols());
    for_each_row(values.rows(), values.cols(),
                 [&](size_t i) { std::ranges::copy(values.row(i), place.row(i).begin()); });
  }
  template <class T>
  void give(const char* name, const std::vector<T>& values) {
    std::ranges::copy(values, room<T>(name, {values.size()}));
  }
  void give(const char* name, const Texts& texts);
  void give_table(const std::vector<Texts>& rows);
  void give_bytes(const char* name, std::string_view bytes);
  /// As one array, or if they may differ in size, each as an "image".
  void give_images(const ImageSet& images, bool of_one_size);
  /// Each item goes straight into the caller's memory. `shape` is that of one, by default a row.
  void give_samples(const Vectors& items, Indices shape = {});

  /// What the caller's stage makes of x, or of x and y. take(reply) runs while the reply lasts.
  void compute(size_t stage, const mercer_array& x, const mercer_array& y,
               const std::function<void(const mercer_array*)>& take);

  Context context;
  /// Where the caller's stages find the call that they serve. Null without such stages.
  const std::shared_ptr<Call*> served;

 private:
  void* room(const char* name, const mercer_array& layout);
  void advance(std::string_view task, size_t done, size_t total);

  const mercer_call& host_;
  std::mutex one_at_a_time_;
  Stopwatch watch_;
  double next_report_ = 1;
};

mercer_status guarded(const mercer_call* host, const std::function<void(Call&)>& work) noexcept;

}  // namespace mercer::c
