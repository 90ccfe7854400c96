/* 32-bit arithmetic: sums, products, 24-bit forms, minima and medians. */
#include "numbers.h"

CHECK(check) {
  u32 a = in[at], b = in[at + 1], c = in[at + 2];
  i32 x = a, y = b, z = c;
  EMIT(a + b + c), EMIT(a - b), EMIT(a * b + c), EMIT((a ^ b) + c), EMIT((a << 3) + b), EMIT((a + b) << (c & 31));
  EMIT((u64)a * b >> 32), EMIT((u32)((i64)x * y >> 32));
  EMIT((a & 0xffffff) * (b & 0xffffff) + c), EMIT((u32)(x >> 8) * (u32)(y >> 8) + c);
  EMIT((u64)(a >> 8) * (b >> 8)), EMIT((i64)(x >> 8) * (y >> 8));
  EMIT(MIN(a, b)), EMIT(MAX(x, y)), EMIT(MIN(MIN(x, z), y)), EMIT(MAX(MAX(a, c), b));
  EMIT(MAX(MIN(a, c), MIN(MAX(a, c), b))), EMIT(MIN(MAX(x >> 20, -100), 1000)), EMIT(MAX(MIN(y, z), x));
  EMIT(__builtin_elementwise_abs(x >> 1)), EMIT(MAX(b, c) - MIN(b, c) + a), EMIT(a + 0x1234), EMIT(b * 0x321);
}

BODY { DIVERGENT_THEN_UNIFORM(check); }
