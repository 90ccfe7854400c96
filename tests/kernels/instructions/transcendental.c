/* Exponentials, logarithms and sines. Only agreement to a tolerance can be asked of the host. */
#include "numbers.h"

INLINE u32 near(float a, float b) { return __builtin_fabsf(a - b) < 0.002f * (1 + __builtin_fabsf(b)); }

CHECK(check) {
  float x = modest(in[at]) / 512, sine = __builtin_elementwise_sin(x), cosine = __builtin_elementwise_cos(x);
  float power = __builtin_elementwise_exp2(x);
  EMIT(near(sine * sine + cosine * cosine, 1)), EMIT((i32)(sine * 4)), EMIT((i32)(cosine * 4)), EMIT((i32)(power * 4));
  EMIT(near(__builtin_elementwise_log2(power), x)), EMIT(near(__builtin_elementwise_log(__builtin_elementwise_exp(x)), x));
}

BODY { DIVERGENT_THEN_UNIFORM(check); }
