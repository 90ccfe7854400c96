// Runs a loop as many times as the second argument says. The benchmark fills in the words in capitals.
.text
.globl k
.p2align 8
.type k,@function
k:
  s_load_b64 s[4:5], s[0:1], 0
  s_load_b32 s6, s[0:1], 8
  v_lshlrev_b32 v1, 2, v0
  v_mov_b32 v2, v0
  v_mov_b32 v3, v0
  s_mov_b32 s7, 1
  s_mov_b32 s8, 0
  s_mov_b32 s10, 16
  s_waitcnt lgkmcnt(0)
.Lloop:
BODY
  s_add_i32 s8, s8, 1
  s_cmp_lt_u32 s8, s6
  s_cbranch_scc1 .Lloop
  global_store_b32 v1, v2, s[4:5]
  s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 16
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_private_segment_fixed_size 64
  .amdhsa_group_segment_fixed_size 256
  .amdhsa_enable_private_segment 1
.end_amdhsa_kernel
