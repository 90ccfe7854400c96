/* readlane, writelane, ballot, bpermute, swizzle and permlane, within groups of 32 lanes. Built for each processor. */
#include "numbers.h"

BODY {
  u32 mine = in[id], base = id & ~31, pick = in[id + 100] % 32, other_row = id ^ 16;
#ifdef __AMDGCN__
  u32 lane = __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)), half = lane & 32;
  EMIT(lane % 32), EMIT((u32)__builtin_amdgcn_ds_bpermute((half + pick) * 4, mine));
  EMIT((u32)__builtin_amdgcn_ds_permute((half + (lane * 5 + 3) % 32) * 4, mine));
  EMIT((u32)__builtin_amdgcn_ds_swizzle(mine, 5 << 10 | 2 << 5 | 29)), EMIT((u32)__builtin_amdgcn_ds_swizzle(mine, 0x804e));
  EMIT((u32)(__builtin_amdgcn_ballot_w64(mine & 1) >> half));
  u32 low = __builtin_amdgcn_readlane(mine, in[0] % 32), high = __builtin_amdgcn_readlane(mine, in[0] % 32 + 32);
  EMIT(half ? high : low);
#else
  u32 ballot = 0;
  for (u32 lane = 0; lane < 32; lane++) ballot |= (in[base + lane] & 1) << lane;
  EMIT(id % 32), EMIT(in[base + pick]), EMIT(in[base + (id - 3) * 13 % 32]);
  EMIT(in[base + ((id & 29 | 2) ^ 5)]), EMIT(in[id ^ 2]), EMIT(ballot), EMIT(in[base + in[0] % 32]);
#endif
#if defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__)
  EMIT(__builtin_amdgcn_permlanex16(0u, mine, 0x76543210, 0xfedcba98, 0, 0));
  EMIT(__builtin_amdgcn_permlane16(0u, mine, 0x89abcdef, 0x01234567, 0, 0)), EMIT(__builtin_amdgcn_mov_dpp8(mine, 001234567));
#elif defined(__gfx950__)
  VECTOR(u32, 2) swapped = __builtin_amdgcn_permlane16_swap(mine, mine, 0, 0);
  EMIT(id & 16 ? swapped.x : swapped.y), EMIT(in[id ^ 15]), EMIT(in[id ^ 7]);
#else
  EMIT(in[other_row]), EMIT(in[id ^ 15]), EMIT(in[id ^ 7]);
#endif
}
