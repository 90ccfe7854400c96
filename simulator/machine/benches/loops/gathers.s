// Scattered and wide accesses to global memory, LDS and scratch.
  v_mad_u32_u24 v2, v2, 5, s8
  v_and_b32 v3, 0xf0, v2
  global_load_b128 v[4:7], v3, s[4:5]
  global_load_u8 v8, v3, s[4:5] offset:3
  s_waitcnt vmcnt(0)
  scratch_store_b128 off, v[4:7], s10
  ds_store_b32 v3, v8
  v_and_b32 v9, 12, v2
  scratch_load_b32 v9, v9, s10
  ds_load_b32 v8, v3
  s_waitcnt vmcnt(0) lgkmcnt(0)
  v_xor3_b32 v2, v2, v8, v9
  global_store_b32 v3, v2, s[4:5]
