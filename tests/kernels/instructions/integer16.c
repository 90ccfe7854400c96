/* 16- and 8-bit arithmetic, on both halves of registers: SDWA, op_sel and true16. */
#include "numbers.h"

CHECK(check) {
  u16 a = in[at], b = in[at] >> 16, c = in[at + 1] >> 16;
  i16 x = a, y = b, z = c;
  u8 p = in[at + 2] >> 8, q = in[at + 2] >> 24;
  EMIT((u16)(a + b)), EMIT((u16)(a - c)), EMIT((u16)((u32)a * b + c)), EMIT((u16)(b << (c & 15))), EMIT((u16)(b >> (a & 15)));
  EMIT((i16)(y >> (c & 15))), EMIT((u16)MIN(a, c)), EMIT((i16)MAX(x, y)), EMIT((i16)MIN(MIN(x, z), y)), EMIT((u16)MAX(MAX(a, b), c));
  EMIT((u16)(a ^ c) | (u32)(u16)(b + c) << 16), EMIT(x < z ? b : c), EMIT(b > c ? a : (u16)~b), EMIT((u32)a * c + in[at + 3]);
  EMIT((u8)(p + q) | (u8)(p * q) << 8 | (u8)(p - q) << 16 | (u32)(u8)(p ^ q) << 24), EMIT((i8)p * (i8)q), EMIT((i8)p < y);
}

BODY { DIVERGENT_THEN_UNIFORM(check); }
