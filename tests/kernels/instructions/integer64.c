/* 64- and 128-bit arithmetic: carries, wide products and shifts. */
#include "numbers.h"

CHECK(check) {
  u64 a = wide(in, at), b = wide(in, at + 2);
  u32 n = in[at + 4];
  unsigned __int128 big = (unsigned __int128)a << 64 | b;
  EMIT(a + b), EMIT(a - b), EMIT(a * b), EMIT((u64)n * (u32)a + b), EMIT((i64)(i32)n * (i32)a + b), EMIT((a << 3) + b);
  EMIT(a << (n & 63)), EMIT(a >> (n & 63)), EMIT((i64)a >> (n & 63)), EMIT(rotl64(b, n));
  EMIT(MIN(a, b)), EMIT(MAX((i64)a, (i64)b)), EMIT(-a), EMIT(a ^ ~b), EMIT(a + 0xfffffff0u), EMIT(b | 0xffffffff80001234);
  EMIT((unsigned __int128)a * b >> 64), EMIT((big + n) >> 64), EMIT((big - a) >> 40), EMIT(big >> (n & 127));
}

BODY { DIVERGENT_THEN_UNIFORM(check); }
