/* Two-element vectors: packed integer, half and single-precision math, with swizzles and negation. */
#include "numbers.h"

typedef VECTOR(u16, 2) u16x2;
typedef VECTOR(i16, 2) i16x2;
typedef VECTOR(f16, 2) f16x2;
typedef VECTOR(float, 2) f32x2;

#define WORD(...) EMIT(CAST(u32, __VA_ARGS__))
INLINE u32 halves(f16x2 v) { return bits16(v.x) | bits16(v.y) << 16; }
INLINE u64 singles(f32x2 v) { return bits32(v.x) | (u64)bits32(v.y) << 32; }

CHECK(check) {
  u16x2 a = CAST(u16x2, in[at]), b = CAST(u16x2, in[at + 1]), c = CAST(u16x2, in[at + 2]), n = c & (u16)15;
  i16x2 x = CAST(i16x2, a), y = CAST(i16x2, b);
  WORD(a + b.yx), WORD(a.yy - b), WORD(a * b + c), WORD(a << n), WORD(b >> n), WORD(x >> CAST(i16x2, n)), WORD(a + (u16)3);
  WORD(MIN(a, c)), WORD(MAX(x, y.xx)), WORD(__builtin_elementwise_add_sat(x, y)), WORD(__builtin_elementwise_sub_sat(a, b));
  WORD(a * (u16x2)(u16)1000), WORD(b - (u16x2){1, 0}), WORD(c + (u16x2){0, 7}), WORD(c + (u16)-5);
  f16x2 h = {any16(in, at), any16(in, at + 1)}, i = {any16(in, at + 2), any16(in, at + 3)};
  f16x2 small = {(i8)in[at], (i8)in[at + 1] | 1};
  EMIT(halves(h + i.yx)), EMIT(halves(h * -i)), EMIT(halves(h - i.xx)), EMIT(halves(h * (f16)2)), EMIT(halves(i + (f16x2){1, 4}));
  EMIT(halves(__builtin_elementwise_fma(small, small.yx, -small))), EMIT(halves(MAX(small, small.yx)));
  f32x2 f = {any32(in, at), any32(in, at + 2)}, g = {any32(in, at + 4), any32(in, at + 6)};
  EMIT(singles(f + g.yx)), EMIT(singles(f * -g)), EMIT(singles(__builtin_elementwise_fma(f, g.xx, f.yx))), EMIT(singles(g * 4));
}

BODY { DIVERGENT_THEN_UNIFORM(check); }
