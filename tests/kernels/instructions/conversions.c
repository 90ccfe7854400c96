/* Conversions among the floating-point formats, and to and from integers. */
#include "numbers.h"

CHECK(check) {
  u32 a = in[at];
  u64 w = wide(in, at + 1) >> (a & 31);
  float x = modest(in[at + 3]), f = any32(in, at + 4);
  EMIT(bits32(a)), EMIT(bits32((i32)a)), EMIT(bits32(w)), EMIT(bits32((i64)w)), EMIT(bits64(a)), EMIT(bits64((i32)a)), EMIT(bits64(w));
  EMIT(bits32((u8)a)), EMIT(bits32((u8)(a >> 8))), EMIT(bits32((u8)(a >> 16))), EMIT(bits32(a >> 24));
  EMIT(bits16((u16)a)), EMIT(bits16((i16)(a >> 16))), EMIT(bits16(x)), EMIT(bits16(f)), EMIT(bits32(any16(in, at)));
  EMIT(bits32(any64(in, at))), EMIT(bits64(f)), EMIT(bits64(any16(in, at + 1)));
  EMIT((i32)x), EMIT((u32)(x * x)), EMIT((i64)(x * 1e12f)), EMIT((u64)((double)x * x * 1e9)), EMIT((i32)(x * 1.5)), EMIT((u32)(x * 0.5 + 2000));
  EMIT((i16)(f16)x), EMIT((u16)(f16)__builtin_fabsf(x)), EMIT((i32)__builtin_floorf(x));
}

BODY { DIVERGENT_THEN_UNIFORM(check); }
