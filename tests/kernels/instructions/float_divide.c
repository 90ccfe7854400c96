/* The correctly rounded division sequences, over the whole exponent range. */
#include "numbers.h"

BODY {
  ROLLED for (u32 round = 0; round < 160; round++) {
    u32 top = (id * 41 + round * 3) % 4000, bottom = (id * 7 + round * 25) % 4000;
    EMIT(bits32(any32(in, top) / any32(in, bottom)));
    EMIT(bits64(any64(in, top) / any64(in, bottom)));
    EMIT(bits16(any16(in, top) / any16(in, bottom)));
  }
}
