/* Integer dot products, byte permutes and sums of differences. Built for each processor. */
#include "numbers.h"

INLINE i64 dot(u32 a, u32 b, i64 sum, u32 bits, int signed_a, int signed_b) {
  for (u32 left = 32 - bits; left < 32; left -= bits) {
    i64 x = signed_a ? (i32)(a << left) >> (32 - bits) : (i64)(a << left >> (32 - bits));
    sum += x * (signed_b ? (i32)(b << left) >> (32 - bits) : (i64)(b << left >> (32 - bits)));
  }
  return sum;
}

INLINE u32 permute(u32 high, u32 low, u32 selectors) {
  u64 bytes = (u64)high << 32 | low;
  u32 result = 0;
  for (u32 shift = 0; shift < 32; shift += 8) {
    u32 pick = selectors >> shift & 255;
    u8 byte = pick < 8 ? bytes >> pick * 8 : pick < 12 ? -(bytes >> ((pick - 8) * 16 + 15) & 1) : -(pick > 12);
    result |= (u32)byte << shift;
  }
  return result;
}

INLINE u32 differences(u32 a, u32 b, u32 sum) {
  for (u32 shift = 0; shift < 32; shift += 8) sum += __builtin_abs((u8)(a >> shift) - (u8)(b >> shift));
  return sum;
}

BODY {
  u32 a = in[id], b = in[id + 100], c = in[id + 200];
#if defined(__AMDGCN__) && __has_builtin(__builtin_amdgcn_udot4)
  EMIT(__builtin_amdgcn_udot4(a, b, c, 0)), EMIT(__builtin_amdgcn_udot8(a, b, c | 0xfffffe00, 1));
#else
  EMIT((u32)dot(a, b, c, 8, 0, 0)), EMIT(MIN(dot(a, b, c | 0xfffffe00, 4, 0, 0), 0xffffffffll));
#endif
#if defined(__GFX11__) || defined(__GFX12__)
  EMIT((u32)__builtin_amdgcn_sudot4(1, a, 1, b, c, 0)), EMIT((u32)__builtin_amdgcn_sudot8(1, a, 0, b, c, 0));
  EMIT((u32)dot(a, b, c, 16, 1, 1));
#elif defined(__AMDGCN__) && __has_builtin(__builtin_amdgcn_sdot4)
  EMIT((u32)__builtin_amdgcn_sdot4(a, b, c, 0)), EMIT((u32)dot(a, b, c, 4, 1, 0));
  EMIT((u32)__builtin_amdgcn_sdot2(CAST(VECTOR(i16, 2), a), CAST(VECTOR(i16, 2), b), c, 0));
#else
  EMIT((u32)dot(a, b, c, 8, 1, 1)), EMIT((u32)dot(a, b, c, 4, 1, 0)), EMIT((u32)dot(a, b, c, 16, 1, 1));
#endif
#ifdef __AMDGCN__
  EMIT(__builtin_amdgcn_perm(a, b, c & 0x0f0f0f0f)), EMIT(__builtin_amdgcn_sad_u8(a, b, c)), EMIT(__builtin_amdgcn_alignbyte(a, b, c & 3));
#else
  EMIT(permute(a, b, c & 0x0f0f0f0f)), EMIT(differences(a, b, c)), EMIT((u32)(((u64)a << 32 | b) >> (c & 3) * 8));
#endif
}
