/* Buffer instructions on a descriptor of the kernel's own, with its range check. Built for each processor. */
#include "numbers.h"

enum { BYTES = 1024 };

BODY {
  u32 offset = in[id] % 1200, aligned = offset & ~15;
#ifdef __AMDGCN__
#if defined(__GFX8__) || defined(__GFX9__)
  enum { FLAGS = 0x20000 };
#elif defined(__gfx1250__)
  enum { FLAGS = 0 };
#else
  enum { FLAGS = 0x31004000 };
#endif
  __amdgpu_buffer_rsrc_t source = __builtin_amdgcn_make_buffer_rsrc((void *)in, 0, BYTES, FLAGS);
  __amdgpu_buffer_rsrc_t target = __builtin_amdgcn_make_buffer_rsrc((void *)(out - id * OUT_WORDS), 0, 90 * 64, FLAGS);
  VECTOR(u32, 4) quad = __builtin_amdgcn_raw_buffer_load_b128(source, aligned, 0, 0);
  VECTOR(u32, 2) pair = {__builtin_amdgcn_raw_buffer_load_b8(source, offset, 0, 0), (i16)__builtin_amdgcn_raw_buffer_load_b16(source, offset & ~1, 0, 0)};
  __builtin_amdgcn_raw_buffer_store_b128(quad, target, id * 64, 0, 0);
  __builtin_amdgcn_raw_buffer_store_b64(pair, target, id * 64 + 16, 0, 0);
  __builtin_amdgcn_raw_buffer_store_b32(__builtin_amdgcn_raw_buffer_load_b32(source, id * 4, 64, 0), target, id * 64 + 24, 0, 0);
  __builtin_amdgcn_raw_buffer_store_b8(offset, target, id * 64 + 29, 0, 0);
#else
  if (id >= 90) return;
  for (u32 i = 0; i < 4 && offset < BYTES; i++) out[i] = in[aligned / 4 + i];
  if (offset < BYTES) out[4] = ((u8 *)in)[offset], out[5] = ((i16 *)in)[offset / 2];
  out[6] = in[id + 16], out[7] = (u8)offset << 8;
#endif
}
