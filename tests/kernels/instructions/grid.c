/* A three-dimensional grid with partial workgroups: IDs, the dispatch packet and hidden arguments.
 * launch: --grid 8,4,3 --block 3,2,2 */
#define AXIS(axis, size) (__builtin_amdgcn_workgroup_id_##axis() * size + __builtin_amdgcn_workitem_id_##axis())
#define WORK_ITEM (AXIS(x, 3) + 8 * AXIS(y, 2) + 32 * AXIS(z, 2))
#include "numbers.h"

#ifdef __AMDGCN__
#define EITHER(device, host) device
#else
#define EITHER(device, host) host
#endif

NOINLINE u32 number_again(u32 id) { return EITHER(WORK_ITEM, id); }

BODY {
  EMIT(number_again(id)), EMIT(in[id]);
  EMIT(EITHER(__builtin_amdgcn_grid_size_x(), 8)), EMIT(EITHER(__builtin_amdgcn_grid_size_z(), 3));
  EMIT(EITHER(((__attribute__((address_space(4))) u16 *)__builtin_amdgcn_implicitarg_ptr())[6], 3));
  EMIT(EITHER(((__attribute__((address_space(4))) u16 *)__builtin_amdgcn_implicitarg_ptr())[9], 2));
  EMIT(EITHER(((__attribute__((address_space(4))) u32 *)__builtin_amdgcn_implicitarg_ptr())[1], 2));
}
