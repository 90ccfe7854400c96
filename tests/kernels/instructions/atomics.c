/* Atomics in global memory and LDS: on a work-item's own words for the returned values, and on words that all share. */
#include "numbers.h"

#define ORDER __ATOMIC_RELAXED
#define EACH(space, type, signed_type, word, value)                                                                    \
  sum = sum * 3 + __atomic_fetch_add((space type *)word, value, ORDER), sum = sum * 3 + __atomic_fetch_xor((space type *)word, value >> 3, ORDER); \
  sum = sum * 3 + __atomic_fetch_min((space signed_type *)word, value * 5, ORDER), sum = sum * 3 + __atomic_fetch_max((space type *)word, value * 7, ORDER); \
  sum = sum * 3 + __atomic_fetch_sub((space type *)word, value >> 1, ORDER), sum = sum * 3 + __atomic_fetch_and((space type *)word, ~(value >> 9), ORDER); \
  sum = sum * 3 + __atomic_fetch_max((space signed_type *)word, value * 9, ORDER), sum = sum * 3 + __atomic_fetch_min((space type *)word, value * 11, ORDER); \
  sum = sum * 3 + __atomic_fetch_or((space type *)word, value >> 20, ORDER), sum = sum * 3 + __atomic_exchange_n((space type *)word, value & 1, ORDER); \
  sum = sum * 3 + __sync_val_compare_and_swap((space type *)word, 1, value), sum = sum * 3 + __atomic_fetch_nand((space type *)word, value, ORDER)

#ifdef __AMDGCN__
#define LOCAL __attribute__((address_space(3)))
static LOCAL __attribute__((loader_uninitialized)) u64 local[THREADS];
#else
#define LOCAL
static u64 local[THREADS];
#endif

BODY {
  u64 value = wide(in, id), sum = 0;
  GLOBAL u32 *common = out - id * OUT_WORDS + 8;
  local[id] = value * 13;
  EACH(GLOBAL, u32, i32, out, (u32)value);
  EACH(GLOBAL, u64, i64, (out + 2), value);
  EACH(LOCAL, u32, i32, (local + id), (u32)value);
  EACH(LOCAL, u64, i64, (local + id), value);
  out[4] = sum, out[5] = sum >> 32, out[6] = local[id];
  __atomic_fetch_add(common, (u32)value, ORDER), __atomic_fetch_add(common + 1, 3, ORDER), __atomic_fetch_max(common + 2, (u32)value, ORDER);
  __atomic_fetch_add((GLOBAL float *)common + 3, (float)(value & 255), ORDER), __atomic_fetch_xor((GLOBAL u64 *)(common + 4), value, ORDER);
  __atomic_fetch_add((GLOBAL double *)(common + 6), (double)(value & 0xffff), ORDER);
}
