// The steps whose options `mercer show` needs in order to draw them.
#pragma once

#include "mercer/descriptors/hog.h"
#include "mercer/descriptors/sift.h"
#include "mercer/pipeline/stage.h"

namespace mercer {

struct HogStep : Step {
  HogOptions settings;

  void declare(Options& options) override;
  Data apply(const Data& data, Context& context) const override;
};

struct SiftStep : Step {
  SiftOptions settings;

  void declare(Options& options) override;
  Data apply(const Data& data, Context& context) const override;
};

}  // namespace mercer
