/* Constant tables, pointers among them, and writable globals: data sections and their relocations. */
#include "numbers.h"

static const u32 primes[12] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
const u16 squares[9] = {0, 1, 4, 9, 16, 25, 36, 49, 64};
static const char *const names[3] = {"lane", "wave", "exec"};
static const double weights[3] = {0.25, -1e100, 3.3};
u32 zeroed[THREADS], seeded[THREADS] = {5, 6, 7};

BODY {
  u32 n = in[id], uniform = in[200];
  zeroed[id] += n, seeded[id] ^= n;
  EMIT(primes[n % 12]), EMIT(primes[uniform % 12]), EMIT(squares[n % 9]), EMIT(squares[uniform % 9]), EMIT(names[n % 3][n >> 30]);
  EMIT(bits64(weights[n % 3])), EMIT(((volatile u32 *)zeroed)[id]), EMIT(((volatile u32 *)seeded)[id]);
}
