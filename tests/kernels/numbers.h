/* Types and helpers for the kernels that cover instruction groups. */
#include "kernel.h"

typedef signed char i8;
typedef short i16;
typedef _Float16 f16;

#define VECTOR(type, count) type __attribute__((ext_vector_type(count)))
#define CAST(type, ...) __builtin_bit_cast(type, __VA_ARGS__)
#define MIN(a, b) __builtin_elementwise_min(a, b)
#define MAX(a, b) __builtin_elementwise_max(a, b)
#define BODY INLINE void body(u32 id, const GLOBAL u32 *restrict in, GLOBAL u32 *restrict out)

/* Folds a value into one of the work-item's output words, taking the words in turn. */
#define EMIT(value) fold(out + __COUNTER__ % OUT_WORDS, value)
INLINE void fold(GLOBAL u32 *word, u64 value) { *word = rotl(*word, 5) * 33 + (u32)value + 7 * (u32)(value >> 32); }

/* The host's NaNs need not be the GPU's, so all NaNs count as one. */
INLINE u32 bits16(f16 x) { return x != x ? 1 : CAST(u16, x); }
INLINE u32 bits32(float x) { return x != x ? 1 : CAST(u32, x); }
INLINE u64 bits64(double x) { return x != x ? 1 : CAST(u64, x); }

INLINE u64 wide(const GLOBAL u32 *in, u32 at) { return (u64)in[at + 1] << 32 | in[at]; }

/* Random bits, with the exponent often at an end of its range or near zero, and sometimes no fraction. */
INLINE u64 edgy(u64 bits, u32 choice, u32 exponent_bits, u32 fraction_bits) {
  u64 top = (1ull << exponent_bits) - 1, exponent = bits >> fraction_bits & top;
  u64 fraction = choice & 0x70 ? bits & ((1ull << fraction_bits) - 1) : 0;
  u32 kind = choice & 7;
  exponent = kind == 0 ? exponent & 1 : kind == 1 ? top - (exponent & 3) : kind < 5 ? top / 2 - 3 + (exponent & 7) : exponent;
  return (bits >> (exponent_bits + fraction_bits) & 1) << (exponent_bits + fraction_bits) | exponent << fraction_bits | fraction;
}
INLINE f16 any16(const GLOBAL u32 *in, u32 at) { return CAST(f16, (u16)edgy(in[at], in[at] >> 16, 5, 10)); }
INLINE float any32(const GLOBAL u32 *in, u32 at) { return CAST(float, (u32)edgy(in[at], in[at + 1], 8, 23)); }
INLINE double any64(const GLOBAL u32 *in, u32 at) { return CAST(double, edgy(wide(in, at), in[at + 2], 11, 52)); }

/* A finite, nonzero number of modest size. */
INLINE float modest(u32 bits) { return (float)((i32)bits >> 8 | 1) / 4096; }

/* Runs a statement on values that differ by lane, for the vector ALU, then on uniform ones, for the scalar ALU. */
#define DIVERGENT_THEN_UNIFORM(check)                                                                                  \
  ROLLED for (u32 round = 0; round < 4; round++) check(in, out, id * 32 + round * 8);                                  \
  ROLLED for (u32 round = 0; round < 24; round++) check(in, out, round * 8)
#define CHECK(name) INLINE void name(const GLOBAL u32 *restrict in, GLOBAL u32 *restrict out, u32 at)
