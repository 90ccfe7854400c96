/* Integer division, which goes through floating-point reciprocals. */
#include "numbers.h"

CHECK(check) {
  u32 a = in[at], b = in[at + 1] >> (in[at + 2] & 31) | 2;
  u64 p = wide(in, at + 2), q = wide(in, at + 4) >> (a & 63) | 2;
  EMIT(a / b), EMIT(a % b), EMIT((i32)a / (i32)(b & ~1)), EMIT((i32)a % (i32)(b & ~1)), EMIT(a / 7), EMIT((i32)a / 1000);
  EMIT((u16)a / (u16)b), EMIT((i16)a % (i16)b), EMIT((u8)a / (u8)b), EMIT(p / q), EMIT((i64)p % (i64)(q & ~1)), EMIT(p / 10);
}

BODY { DIVERGENT_THEN_UNIFORM(check); }
