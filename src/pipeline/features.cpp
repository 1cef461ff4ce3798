#include "mercer/linalg/product.h"
#include "mercer/linalg/rows.h"
#include "mercer/pipeline/kernel_samples.h"
#include "mercer/pipeline/model.h"
#include "room.h"
#include "sizes.h"

namespace mercer {
namespace {

/// Streams items of equal size, a batch at a time.
void write_items(const Vectors& items, Indices shape, const Path& path, const Dataset& data,
                 const Dataset& training, Context& context) {
  const size_t width = items.width();
  if (shape.empty()) shape = {width};
  shape.insert(shape.begin(), items.size());
  RowWriter writer(path, shape, data, training);
  const size_t batch = std::clamp<size_t>((1UZ << 20) / (width + 1), 4 * thread_count(), 4096);
  auto rows = Matrix<float>::uninitialized(batch, width);
  Meter meter(context.progress, "features", items.size());
  for (size_t first = 0; first < items.size(); first += batch) {
    const size_t count = std::min(batch, items.size() - first);
    visit_rows(items, first, first + count, width, meter,
               [&](size_t i, std::span<const float> values) {
                 std::ranges::copy(values, rows.row(i - first).data());
               });
    writer.write(rows.row_range(0, count));
  }
  writer.commit();
}

}  // namespace

void write_features(std::string_view recipe, const Dataset& training, const Dataset& data,
                    const Path& path, Context& context) {
  const Chain chain(parse_recipe(recipe), kind_of(training));
  const bool same = &training == &data;
  if (!same) data.require_like(training.profile);
  require_suits_sizes(chain, training);
  const Fit fit = fit_within_budget(chain, Data(training), context);
  const Data result =
      (same && chain.gives() != Kind::scores ? fit.output
                                             : fit.chain.apply(Data(data).unlabelled(), context))
          .originals();
  if (chain.gives() == Kind::kernel) {
    RowWriter writer(path, {data.size(), training.size()}, data, training, true);
    writer.write(kernel_values(result, fit.output.originals(), context));
    return writer.commit();
  }
  if (chain.gives() != Kind::images)
    return write_items(result.rows(context), {}, path, data, training, context);
  const Shape shape = result.images()[0].shape();
  if (path.extension() == ".npy")
    return write_items(result.images().map(interleaved_pixels),
                       {shape.height, shape.width, shape.channels}, path, data, training, context);
  write_items(result.images().map(flat_pixels), {}, path, data, training, context);
}

}  // namespace mercer
