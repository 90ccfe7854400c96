/* Data-parallel primitives, alone and folded into arithmetic, with some lanes off. Built for each processor. */
#include "numbers.h"

/* What a lane gets: `old` unless its row and bank are on; for a missing or inactive source, 0 or `old`. */
#ifdef __AMDGCN__
#define DPP(old, control, source, rows, banks, zeroes) (u32) __builtin_amdgcn_update_dpp(old, in[id], control, rows, banks, zeroes)
#else
#define DPP(old, control, source, rows, banks, zeroes)                                                                 \
  (!(rows >> id / 16 % 2 & banks >> column / 4 & 1) ? old                                                              \
   : (u32)(source) < 16 && is_on(in, id - column + (source)) ? in[id - column + (source)]                              \
   : zeroes ? 0 : old)
#endif

INLINE int is_on(const GLOBAL u32 *in, u32 id) { return in[id + 500] % 8 != 0; }

BODY {
  u32 column = id % 16, old = in[id + 100];
  if (!is_on(in, id)) return;
  EMIT(DPP(old, 0x1b, column ^ 3, 15, 15, 0)), EMIT(DPP(old, 0x103, column + 3, 15, 15, 0));
  EMIT(DPP(old, 0x111, column - 1, 15, 15, 1)), EMIT(DPP(old, 0x125, (column - 5) % 16, 10, 15, 0));
  EMIT(DPP(old, 0x140, 15 - column, 15, 6, 1)), EMIT(DPP(old, 0x141, column ^ 7, 5, 9, 0));
  EMIT(old + DPP(0, 0x112, column - 2, 15, 15, 1)), EMIT(old ^ DPP(0, 0x104, column + 4, 15, 3, 0));
  EMIT(MIN(old, DPP(~0u, 0xb1, column ^ 1, 15, 15, 0)));
}
