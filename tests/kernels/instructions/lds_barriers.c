/* LDS at several widths, shared among the waves of a workgroup across barriers. */
#include "numbers.h"

#ifdef __AMDGCN__
#define SHARED(type, name, count) static __attribute__((address_space(3), loader_uninitialized, aligned(16))) type name[count]
SHARED(u32, words, 4 * THREADS);
SHARED(u16, halves, THREADS);
SHARED(i8, bytes, THREADS);
SHARED(u64, pairs, THREADS);

INLINE void barrier(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

NOINLINE u32 through_flat(const u32 *word) { return *word; }
#else
#define words in
#define through_flat(word) *(word)
#endif

BODY {
  u32 other = in[id + 1000] % THREADS, sum = 0;
#ifdef __AMDGCN__
  for (u32 i = 0; i < 4; i++) words[4 * id + i] = in[4 * id + i];
  halves[id] = in[id] >> 16, bytes[id] = in[id], pairs[id] = wide(in, id);
  barrier();
  EMIT(halves[other]), EMIT(bytes[other]), EMIT(pairs[other / 2] ^ pairs[other / 2 + 9]);
#else
  EMIT(in[other] >> 16), EMIT((i8)in[other]), EMIT(wide(in, other / 2) ^ wide(in, other / 2 + 9));
#endif
  EMIT(words[other] - words[other + 7]), EMIT(words[other + 1] ^ words[other + 129]), EMIT(through_flat((const u32 *)&words[other]));
  EMIT(words[4 * other] + 3 * words[4 * other + 1] + 5 * words[4 * other + 2] + 7 * words[4 * other + 3]);
#ifdef __AMDGCN__
  ROLLED for (u32 step = 1; step < THREADS; step *= 2) {
    u32 below = id >= step ? words[id - step] : 0;
    barrier();
    words[id] += below;
    barrier();
  }
  sum = words[id];
#else
  for (u32 i = 0; i <= id; i++) sum += in[i];
#endif
  EMIT(sum);
}
