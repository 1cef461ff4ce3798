#include "mercer/descriptors/hog.h"

namespace mercer {
namespace {

void keep_strongest(std::vector<Gradients>& planes) {
  for (; planes.size() > 1; planes.pop_back()) {
    const std::span<float> length = planes[0].magnitude.flat(), turns = planes[0].turns.flat();
    const float *other_length = planes.back().magnitude.data(),
                *other_turns = planes.back().turns.data();
    for (size_t i = 0; i < length.size(); ++i) {
      const float ours = turns[i], theirs = other_turns[i];
      turns[i] = other_length[i] > length[i] ? theirs : ours;
      length[i] = std::max(length[i], other_length[i]);
    }
  }
}

}  // namespace

DescriptorSet hog(const Image& image, const HogOptions& options) {
  const BlockLayout layout{options.cell, options.block,
                           options.step == 0 ? options.cell : options.step, options.bins,
                           options.is_signed};
  std::vector<Gradients> planes = channel_gradients(image);
  if (options.channels == HogChannels::strongest) keep_strongest(planes);
  DescriptorSet set = orientation_blocks({planes.data(), 1}, layout);
  for (size_t c = 1; c < planes.size(); ++c)
    set.append(orientation_blocks({&planes[c], 1}, layout));
  normalize_blocks(set.values, options.norm);
  return set;
}

}  // namespace mercer
