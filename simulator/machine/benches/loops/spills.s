// Scalar and vector arithmetic around a lane spill, a scratch spill and a global update.
  s_mul_i32 s7, s7, 0x19660d
  s_add_i32 s7, s7, 0x3c6ef35f
  v_writelane_b32 v7, s7, 5
  scratch_store_b32 off, v2, s10
  global_load_b32 v3, v1, s[4:5]
  v_mul_lo_u32 v4, v2, 33
  v_lshrrev_b32 v5, 7, v2
  v_xor_b32 v4, v4, v5
  scratch_load_b32 v6, off, s10
  v_readlane_b32 s9, v7, 5
  s_waitcnt vmcnt(0)
  v_add_nc_u32 v2, s9, v4
  v_add_nc_u32 v3, v3, v6
  v_and_b32 v5, 0xff, v3
  v_xor_b32 v2, v2, v5
  global_store_b32 v1, v3, s[4:5]
  s_xor_b32 s7, s9, s8
