/* Loads and stores of every width through global, scratch and flat addresses, d16 and unaligned ones included. */
#include "numbers.h"

typedef VECTOR(u32, 4) u32x4;
typedef struct __attribute__((packed)) { u8 pad; u32 word; u16 half; } Unaligned;

#define WIDTHS(space, bytes, n)                                                                                        \
  EMIT(((space u8 *)bytes)[n % 64]), EMIT(((space i8 *)bytes)[n % 61]), EMIT(((space u16 *)bytes)[n % 32]);            \
  EMIT(((space i16 *)bytes)[n % 31]), EMIT(((space u64 *)bytes)[n % 8]), EMIT(((space Unaligned *)bytes)[n % 9].word); \
  EMIT(CAST(u32, ((VECTOR(u16, 2)){((space u16 *)bytes)[n % 29], ((space u16 *)bytes)[n % 23]})));                     \
  EMIT(CAST(u32, ((VECTOR(i16, 2)){((space i8 *)bytes)[n % 59], ((space u8 *)bytes)[n % 53]})));                       \
  {                                                                                                                    \
    u32x4 quad = ((space u32x4 *)bytes)[n % 4];                                                                        \
    space u32 *three = (space u32 *)bytes + n % 13;                                                                    \
    EMIT(quad.x + 3 * quad.y + 5 * quad.z + 7 * quad.w), EMIT(three[0] + 3 * three[1] + 5 * three[2]);                 \
  }

#define SCRIBBLE(space, bytes, n)                                                                                      \
  ((space u8 *)bytes)[n % 64] = n, ((space u8 *)bytes)[n % 57] = n >> 16, ((space u16 *)bytes)[n % 30] = n >> 16;      \
  ((space u16 *)bytes)[n % 27] = n, ((space Unaligned *)bytes)[n % 7].word = n, ((space u64 *)bytes)[n % 5] = n * 0x123456789ull

NOINLINE void through_flat(void *bytes, u32 n, GLOBAL u32 *out) {
  SCRIBBLE(, bytes, n);
  WIDTHS(, bytes, (n >> 3));
}

BODY {
  _Alignas(16) u32 local[16];
  for (u32 i = 0; i < 16; i++) local[i] = in[id * 16 + i];
  u32 n = in[2000 + id], uniform = in[2500];
  WIDTHS(const GLOBAL, (in + id * 16), n);
  WIDTHS(const GLOBAL, in, uniform);
  SCRIBBLE(, local, n);
  WIDTHS(, local, (n >> 7));
  SCRIBBLE(GLOBAL, out, (n >> 2));
  through_flat(n & 1 ? local : (u32 *)out, n >> 1, out);
}
