// By CPUID, since __builtin_cpu_supports needs a runtime that zig does not link.
#include "processor.h"

#include "mercer/system/system.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace mercer::simd {
namespace {

#ifdef __x86_64__
struct Leaf {
  Leaf(unsigned leaf, unsigned subleaf) { __get_cpuid_count(leaf, subleaf, &a, &b, &c, &d); }
  unsigned a = 0, b = 0, c = 0, d = 0;
};

bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

/// A bit for each kind of register that the system saves when it switches threads.
unsigned saved_registers() {
  unsigned bits = 0;
  asm volatile("xgetbv" : "=a"(bits) : "c"(0) : "edx");
  return bits;
}

Processor examined() {
  constexpr unsigned avx_registers = 0x06, avx512_registers = 0xe0;
  const Leaf basic(1, 0), extended(7, 0), later(7, 1);
  if (!has_all(basic.c, bit_OSXSAVE | bit_FMA) || !has_all(saved_registers(), avx_registers))
    return {};
  const bool avx512 =
      (has_all(saved_registers(), avx512_registers) || system::enables_avx512_lazily()) &&
      has_all(extended.b, bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL) &&
      has_all(extended.c, bit_AVX512VNNI);
  return {.avx2 = has_all(extended.b, bit_AVX2),
          .avx512 = avx512,
          .bfloat16 = avx512 && has_all(later.a, bit_AVX512BF16)};
}
#else
Processor examined() { return {.dotprod = system::arm_has_dot_products()}; }
#endif

}  // namespace

const Processor& processor() {
  static const Processor found = examined();
  return found;
}

}  // namespace mercer::simd
