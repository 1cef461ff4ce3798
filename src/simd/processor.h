// The instructions that this processor has and that the system lets a program use.
#pragma once

namespace mercer::simd {

struct Processor {
  bool avx2 = false;    ///< with FMA
  bool avx512 = false;  ///< F, DQ, BW, VL and VNNI
  bool bfloat16 = false;
  bool dotprod = false;  ///< on Arm
};

const Processor& processor();

}  // namespace mercer::simd
