/* Half-precision arithmetic with input modifiers, on denormals, infinities and NaNs too. */
#include "numbers.h"

#define OUT(value) EMIT(bits16(value))
#define CALL(name, ...) __builtin_elementwise_##name(__VA_ARGS__)

CHECK(check) {
  f16 a = any16(in, at), b = any16(in, at + 2), c = any16(in, at + 4);
  OUT(a + b), OUT(a - c), OUT(b * c), OUT(-CALL(abs, a) * b), OUT(CALL(abs, c) - b), OUT(a * 2), OUT(b + (f16)0.3);
  OUT(CALL(floor, a)), OUT(CALL(ceil, b)), OUT(CALL(trunc, c)), OUT(CALL(rint, a)), OUT(CALL(copysign, a, b));
  f16 x = (f16)modest(in[at]), y = (f16)modest(in[at + 1]), z = (f16)modest(in[at + 2]);
  OUT(MIN(x, y)), OUT(MAX(x, -z)), OUT(MIN(MIN(x, z), y)), OUT(MAX(MIN(y, z), x)), OUT(MIN(MAX(x, (f16)-2), (f16)4));
  OUT(MIN(MAX((f16)(y * (f16)0.001), (f16)0), (f16)1)), OUT(CALL(minimum, a, x)), OUT(CALL(maximum, CALL(maximum, b, y), c));
  /* Small whole numbers, on which the host's fused multiply-add through single precision is exact. */
  OUT(CALL(fma, (f16)(i8)in[at], (f16)(i8)in[at + 1], -(f16)(i8)in[at + 2]));
}

BODY { DIVERGENT_THEN_UNIFORM(check); }
