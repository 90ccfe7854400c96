/* Logic, bit fields, counts and byte permutations. */
#include "numbers.h"

CHECK(check) {
  u32 a = in[at], b = in[at + 1], c = in[at + 2], n = c & 31, sparse = a & b & c & in[at + 3] & in[at + 4];
  u64 w = wide(in, at + 4) >> (b & 63);
  EMIT(a & b | ~a & c), EMIT(a & b | c), EMIT(a | b | c), EMIT(a ^ b ^ c), EMIT(~(a ^ c)), EMIT(a & ~b), EMIT(b | ~c);
  EMIT(~(a & c)), EMIT(~(b | c)), EMIT(a & b | a & c | b & c), EMIT((a | ~b) ^ c), EMIT(a << n | b), EMIT(rotl(a, b));
  EMIT(a >> 5 & 0x7ff), EMIT((i32)(a << 7) >> 19), EMIT(a >> n & (1u << (b & 15)) - 1), EMIT(((1u << (a & 15)) - 1) << (b & 15));
  EMIT(__builtin_popcount(a) + b), EMIT(__builtin_popcountll(w)), EMIT(__builtin_bitreverse32(a)), EMIT(__builtin_bitreverse64(w));
  EMIT(sparse ? __builtin_clz(sparse) : 32), EMIT(sparse ? __builtin_ctz(sparse) : -1), EMIT(__builtin_clzll(w | 1));
  EMIT(__builtin_ctzll(w | 1ull << 63)), EMIT(__builtin_clrsb((i32)a >> n)), EMIT(__builtin_bswap32(a)), EMIT(__builtin_bswap64(w));
  EMIT(a & 0xff00ff00 | b >> 8 & 0xff | c << 16 & 0xff0000), EMIT(a & 0xffff | b << 16), EMIT(a >> 16 | b & 0xffff0000);
  EMIT(a | 0x100000), EMIT(b & ~0x4000), EMIT((i8)a), EMIT((i16)b), EMIT((i64)(w << 20) >> 20), EMIT(a >> n & 1 ? b : c);
}

BODY { DIVERGENT_THEN_UNIFORM(check); }
