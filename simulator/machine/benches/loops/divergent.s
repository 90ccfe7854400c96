// An if and an else under changing EXEC masks, with 64-bit arithmetic.
  v_mad_u64_u32 v[4:5], null, v2, s7, v[2:3]
  v_add_co_u32 v2, VCC, v4, 77
  v_add_co_ci_u32 v3, VCC, v5, v0, VCC
  v_cmp_gt_i32 VCC, 0, v2
  s_and_saveexec_bWAVE SAVED, VCC
  v_lshrrev_b64 v[4:5], 9, v[2:3]
  s_waitcnt_depctr 0x0fff
  v_xor_b32 v2, v2, v4
  scratch_store_b32 off, v2, s10
  s_xor_bWAVE EXEC, EXEC, SAVED
  v_alignbit_b32 v2, v2, v3, 7
  v_cmp_lt_u32 VCC, v2, v3
  v_cndmask_b32 v3, v3, v2, VCC
  s_mov_bWAVE EXEC, SAVED
  s_add_i32 s7, s7, 2
