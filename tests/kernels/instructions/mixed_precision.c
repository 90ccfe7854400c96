/* Single-precision multiply-adds on half-precision operands. */
#include "numbers.h"

CHECK(check) {
  VECTOR(f16, 2) pair = {any16(in, at), any16(in, at + 1)}, loaded = CAST(VECTOR(f16, 2), in[at + 5] & 0xbfffbfff);
  float x = modest(in[at + 2]), y = modest(in[at + 3]);
  EMIT(bits32(__builtin_fmaf(pair.x, pair.y, x))), EMIT(bits32(__builtin_fmaf(loaded.y, x, -(float)loaded.x)));
  EMIT(bits32(__builtin_fmaf(__builtin_fabsf(loaded.x), 2, y))), EMIT(bits32(__builtin_fmaf(loaded.y, loaded.x, 1)));
  VECTOR(f16, 2) result = {__builtin_fmaf(loaded.x, loaded.y, y), __builtin_fmaf(loaded.y, x, loaded.x)};
  EMIT(CAST(u32, result));
}

BODY { DIVERGENT_THEN_UNIFORM(check); }
