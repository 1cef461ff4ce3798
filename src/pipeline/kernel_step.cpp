#include "mercer/pipeline/kernel_step.h"

#include "mercer/kernels/diagnosis.h"

namespace mercer {

Data KernelStep::apply(const Data& data, Context& context) const {
  KernelTerm term{fitted(), data};
  term.kernel.key = key();
  term.kernel.owner = shared_from_this();
  return output(data, one_kernel(term, context));
}

void VectorKernelStep::learn(const Data& data, Context& context) {
  const Vectors sample = data.stored(context).picked(Random(0).sample(data.size(), 256));
  // What a stage has made, such as principal components, may be uneven on purpose.
  if (!data.input_rows().empty()) context.progress.warn(diagnose_columns(*sample.matrix()));
  const Kernel plain = kernel(1);
  if (plain.shape && uses_typical())
    typical_ = typical_pairwise(plain.pairing, *plain.embedded(sample).matrix());
  if (plain.is_linear() && !plain.embed) origin_ = sample.dominant_offset();
}

}  // namespace mercer
