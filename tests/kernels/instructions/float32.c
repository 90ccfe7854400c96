/* Single-precision arithmetic with input modifiers, on denormals, infinities and NaNs too. */
#include "numbers.h"

#define OUT(value) EMIT(bits32(value))
#define CALL(name, ...) __builtin_elementwise_##name(__VA_ARGS__)

CHECK(check) {
  float a = any32(in, at), b = any32(in, at + 2), c = any32(in, at + 4);
  OUT(a + b), OUT(a - c), OUT(b * c), OUT(-CALL(abs, a) * b), OUT(CALL(abs, c) - b), OUT(a * 2), OUT(b + (float)0.3);
  OUT(CALL(floor, a)), OUT(CALL(ceil, b)), OUT(CALL(trunc, c)), OUT(CALL(rint, a)), OUT(CALL(copysign, a, b));
  float x = (float)modest(in[at]), y = (float)modest(in[at + 1]), z = (float)modest(in[at + 2]);
  OUT(MIN(x, y)), OUT(MAX(x, -z)), OUT(MIN(MIN(x, z), y)), OUT(MAX(MIN(y, z), x)), OUT(MIN(MAX(x, (float)-2), (float)4));
  OUT(MIN(MAX((float)(y * (float)0.001), (float)0), (float)1)), OUT(CALL(minimum, a, x)), OUT(CALL(maximum, CALL(maximum, b, y), c));
  OUT(CALL(fma, a, b, c)), OUT(CALL(fma, x, -y, z)), OUT(CALL(fma, x, (float)1.7, y)), OUT(CALL(fma, y, z, (float)9.1));
  int exponent;
  OUT(__builtin_ldexpf(a, (i8)in[at + 7])), OUT(__builtin_frexpf(b, &exponent)), EMIT(b - b == 0 ? exponent : 0);
}

BODY { DIVERGENT_THEN_UNIFORM(check); }
