/* Values that live in AGPRs where there are any, and more live values than a small budget holds. Built for each processor. */
#include "numbers.h"

BODY {
  enum { N = 48 };
  u32 state[N];
  UNROLL for (int i = 0; i < N; i++) state[i] = in[id * 40 + i];
  ROLLED for (u32 round = 0; round < 3; round++) {
    UNROLL for (int i = 0; i < N; i++) {
#if defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
      if (i % 4 == 0) __asm__ volatile("" : "+a"(state[i]));
#endif
      if (state[i] & 1 << round) state[i] += rotl(state[(i + 7) % N], i);
    }
  }
  UNROLL for (int i = 0; i < N; i++) out[i % OUT_WORDS] ^= state[i];
}
