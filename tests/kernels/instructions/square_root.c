/* The correctly rounded square-root sequences. */
#include "numbers.h"

CHECK(check) {
  EMIT(bits32(__builtin_elementwise_sqrt(any32(in, at)))), EMIT(bits32(__builtin_elementwise_sqrt(any32(in, at + 2))));
  EMIT(bits64(__builtin_elementwise_sqrt(any64(in, at)))), EMIT(bits64(__builtin_elementwise_sqrt(any64(in, at + 3))));
  EMIT(bits16(__builtin_elementwise_sqrt(any16(in, at))));
}

BODY { DIVERGENT_THEN_UNIFORM(check); }
