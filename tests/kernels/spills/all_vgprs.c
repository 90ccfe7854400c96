/* More words are live at once than gfx1250 has VGPRs, across a divergent branch and a loop. */
#include "kernel.h"

enum { WORDS = 1100 };

INLINE void body(u32 id, const GLOBAL u32 *restrict in, GLOBAL u32 *restrict out) {
  u32 state[WORDS];
  UNROLL for (u32 i = 0; i < WORDS; i++) state[i] = in[id + i];
  ROLLED for (u32 round = 0; round <= (in[id] & 1); round++) {
    UNROLL for (u32 i = 0; i < WORDS; i++) state[i] += state[(i + 377) % WORDS] ^ round;
  }
  u32 sums[OUT_WORDS] = {0};
  UNROLL for (u32 i = 0; i < WORDS; i++) sums[i % OUT_WORDS] = rotl(sums[i % OUT_WORDS], 1) ^ state[i];
  UNROLL for (u32 i = 0; i < OUT_WORDS; i++) out[i] = sums[i];
}
