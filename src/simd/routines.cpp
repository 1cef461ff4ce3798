// Compiled once per instruction set; the build names each copy's table in MERCER_ROUTINES.
#include "arithmetic.h"
#include "bfloat16.h"
#include "blocks.h"
#include "byte_product.h"
#include "fisher.h"
#include "functions.h"
#include "integers.h"
#include "layers.h"
#include "patch_sums.h"
#include "pooling.h"
#include "rows.h"
#include "secular.h"
#include "smo.h"
#include "trilinear.h"
#include "winograd.h"

namespace mercer::simd {

extern constexpr Routines MERCER_ROUTINES{
    .float_blocks = block_routines<float>,
    .double_blocks = block_routines<double>,
    .byte_blocks = block_routines<uint32_t, byte_product>,
    .floats = real_routines<float>,
    .doubles = real_routines<double>,
    .bfloat16 = bfloat16_routines<NativeBfloat16>,
    .emulated_bfloat16 = bfloat16_routines<EmulatedBfloat16>,
    .winograd = winograd::routines,
    .layers = {respond, respond_backward, scale_rows, column_sums, mix_columns},
    .absolute_difference = block_of<float, AbsoluteDifference>,
    .root_difference = block_of<float, RootDifference>,
    .minimum = block_of<float, Minimum>,
    .harmonic_mean = block_of<float, HarmonicMean>,
    .chi_squared = block_of<float, ChiSquared>,
    .exp = exp,
    .signed_power = signed_power,
    .log = log,
    .tanh = tanh,
    .cos = cos,
    .raise_to = raise_to,
    .clamp = clamp,
    .multiply = multiply,
    .largest_magnitude = largest_magnitude,
    .summary = summary,
    .quantize = quantize,
    .restore = restore,
    .to_bytes = to_bytes,
    .from_bytes = from_bytes,
    .to_shorts = to_shorts,
    .from_shorts = from_shorts,
    .wide_dot = wide_dot,
    .wide_add_scaled = wide_add_scaled,
    .softmax_rows = softmax_rows,
    .largest = largest,
    .squared_norms = squared_norms,
    .indices_above = indices_above,
    .weighted_rows = weighted_rows,
    .offsets = offsets,
    .fisher_terms = fisher_terms,
    .normalize_rows = normalize_rows,
    .gather = gather,
    .copy_runs = copy_runs,
    .filter = filter,
    .interpolate = interpolate,
    .polar = polar,
    .vote = vote,
    .append_line = append_line,
    .trilinear_votes = trilinear_votes,
    .patch_sums = patch_sums,
    .extrema = extrema,
    .smo_update = smo_update,
    .smo_largest_gain = smo_largest_gain,
    .secular_sums = secular_sums,
};

}  // namespace mercer::simd
