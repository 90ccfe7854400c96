/* The directed rounding modes, set in the MODE register, against the host's. */
#include "numbers.h"

#ifdef __AMDGCN__
#define SET_ROUNDING(mode) __builtin_amdgcn_s_setreg(3 << 11 | 1, (mode) * 5)
#else
#include <fenv.h>
#define SET_ROUNDING(mode) fesetround(((int[]){FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO})[mode])
#endif

/* A call that is not inlined, and stores its results, keeps the arithmetic between the changes of mode. */
NOINLINE void compute(const GLOBAL u32 *in, GLOBAL u32 *out, u32 at) {
  float a = any32(in, at), b = any32(in, at + 2), c = any32(in, at + 4);
  double x = any64(in, at), y = any64(in, at + 3);
  EMIT(bits32(a + b)), EMIT(bits32(a - c)), EMIT(bits32(b * c)), EMIT(bits32(__builtin_fmaf(a, b, c))), EMIT(bits32((i32)in[at]));
  EMIT(bits64(x + y)), EMIT(bits64(x * y)), EMIT(bits64(__builtin_fma(x, y, x))), EMIT(bits32(x));
}

BODY {
  ROLLED for (u32 round = 0; round < 8; round++) {
    SET_ROUNDING((round + 1) % 4);
    compute(in, out, id * 40 + round * 4);
  }
}
