/* Every comparison at every width, as selects and as branches. */
#include "numbers.h"

#define ORDERED(a, b) ((a < b) | (a <= b) << 1 | (a == b) << 2 | (a != b) << 3 | (a >= b) << 4 | (a > b) << 5)
#define FLOATING(a, b)                                                                                                 \
  (ORDERED(a, b) | !(a < b) << 6 | !(a <= b) << 7 | !(a > b) << 8 | !(a >= b) << 9 |                                   \
   __builtin_islessgreater(a, b) << 10 | __builtin_isunordered(a, b) << 11)

CHECK(check) {
  u32 a = in[at] & 0x80008001, b = in[at + 1] & 0x80008001;
  u64 p = (u64)a << 32 | b, q = (u64)(in[at + 2] & 0x80000000) << 32 | a;
  f16 h = any16(in, at), i = a & 1 ? h : any16(in, at + 1);
  float f = any32(in, at), g = b & 1 ? f : any32(in, at + 2);
  double d = any64(in, at), e = a & 1 ? -d : any64(in, at + 3);
  EMIT(ORDERED(a, b)), EMIT(ORDERED((i32)a, (i32)b)), EMIT(ORDERED((u16)a, (u16)b)), EMIT(ORDERED((i16)a, (i16)b));
  EMIT(ORDERED(p, q)), EMIT(ORDERED((i64)p, (i64)q)), EMIT(ORDERED(a, 0x8000u)), EMIT(ORDERED((i32)b, -300));
  EMIT(FLOATING(h, i)), EMIT(FLOATING(f, g)), EMIT(FLOATING(d, e));
  EMIT(__builtin_isfpclass(h, 0x266)), EMIT(__builtin_isfpclass(f, 0x198)), EMIT(__builtin_isfpclass(d, 0x0f3));
  if (f < g || p > q) EMIT(in[b & 1]);
}

BODY { DIVERGENT_THEN_UNIFORM(check); }
