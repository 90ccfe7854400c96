/* Vectors with a variable index: movrel or GPR indexing, and waterfall loops. */
#include "numbers.h"

BODY {
  VECTOR(u32, 32) mine;
  VECTOR(u32, 16) shared;
  VECTOR(u64, 16) pairs;
  UNROLL for (int i = 0; i < 32; i++) mine[i] = in[id * 32 + i];
  UNROLL for (int i = 0; i < 16; i++) shared[i] = in[i], pairs[i] = wide(in, id + 2 * i);
  ROLLED for (u32 round = 0; round < 6; round++) {
    u32 uniform = in[3200 + round], divergent = in[3300 + id + round];
    mine[uniform % 32] += mine[(uniform >> 8) % 31 + 1];
    shared[(uniform >> 16) % 16] ^= shared[uniform % 16] + 1;
    pairs[(uniform >> 4) % 16] -= mine[divergent % 32];
    mine[(divergent >> 8) % 32] = shared[(uniform >> 20) % 16];
    EMIT(pairs[(uniform >> 12) % 16]);
  }
  UNROLL for (int i = 0; i < 16; i++) EMIT(mine[i] + 3 * mine[i + 16] + shared[i] + pairs[i]);
}
