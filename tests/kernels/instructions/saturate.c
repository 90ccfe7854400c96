/* Saturating arithmetic and overflow flags: the integer `clamp` bit and carry-outs. */
#include "numbers.h"

#define SATURATE(type, a, b)                                                                                           \
  EMIT(__builtin_elementwise_add_sat((type)a, (type)b)), EMIT(__builtin_elementwise_sub_sat((type)a, (type)b))

CHECK(check) {
  u32 a = in[at], b = in[at + 1], low;
  u64 p = wide(in, at + 2), q = wide(in, at + 4);
  i32 sum;
  SATURATE(u32, a, b), SATURATE(i32, a, b), SATURATE(u16, a, b), SATURATE(i16, a, b), SATURATE(u64, p, q), SATURATE(i64, p, q);
  EMIT(__builtin_add_overflow(a, b, &low)), EMIT(__builtin_sub_overflow((i32)a, (i32)b, &sum));
  EMIT(__builtin_mul_overflow(a >> 15, b >> 16, &low)), EMIT(__builtin_add_overflow(p, q, &p));
  EMIT((u8)MIN(MAX((i32)a >> 22, 0), 255) | (u8)MIN(MAX((i32)b >> 22, 0), 255) << 8);
}

BODY { DIVERGENT_THEN_UNIFORM(check); }
