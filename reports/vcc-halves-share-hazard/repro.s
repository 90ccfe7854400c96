	.amdgcn_target "amdgcn-amd-amdpal-unknown-gfx1200"
	.text
	.globl	case7998_main                   ; -- Begin function case7998_main
	.p2align	7
	.type	case7998_main,@function
case7998_main:                          ; @case7998_main
; %bb.0:                                ; %v446
	s_wait_loadcnt_dscnt 0x0
	s_wait_expcnt 0x0
	s_wait_samplecnt 0x0
	s_wait_bvhcnt 0x0
	s_wait_kmcnt 0x0
	s_xor_saveexec_b32 s0, -1
	scratch_store_b32 off, v11, s32 offset:16 ; 4-byte Folded Spill
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s0
	v_writelane_b32 v11, s6, 0
	v_writelane_b32 v11, s12, 1
	v_writelane_b32 v11, s13, 2
	v_writelane_b32 v11, s14, 3
	v_writelane_b32 v11, s15, 4
	v_writelane_b32 v11, s16, 5
	v_writelane_b32 v11, s17, 6
	v_writelane_b32 v11, s18, 7
	v_writelane_b32 v11, s19, 8
	s_clause 0x3
	scratch_load_u8 v2, off, s32 offset:8
	scratch_load_u8 v3, off, s32 offset:4
	scratch_load_u8 v4, off, s32
	scratch_load_u8 v5, off, s32 offset:12
	s_clause 0x3
	s_load_b256 s[12:19], s[6:7], 0x54
	s_load_b32 s1, s[6:7], 0x0
	s_load_b64 s[2:3], s[6:7], 0x74
	s_load_b32 s34, s[6:7], 0x8c
	s_mov_b32 s35, 0
	s_mov_b32 s6, exec_lo
	s_wait_loadcnt 0x3
	v_and_b32_e32 v2, 1, v2
	s_wait_loadcnt 0x2
	v_and_b32_e32 v3, 1, v3
	s_wait_loadcnt 0x1
	v_and_b32_e32 v4, 1, v4
	s_wait_loadcnt 0x0
	v_and_b32_e32 v5, 1, v5
	v_cmp_eq_u32_e64 s36, 1, v2
	v_cmp_eq_u32_e32 vcc_lo, 1, v3
	v_cmp_eq_u32_e64 vcc_hi, 1, v4
	s_delay_alu instid0(VALU_DEP_4)
	v_cmpx_eq_u32_e32 1, v5
	s_cbranch_execz .LBB0_2
; %bb.1:                                ; %v485
	s_wait_kmcnt 0x0
	s_cmp_lg_u32 s1, 0
	s_cselect_b32 s0, -1, 0
	s_and_not1_b32 s35, s36, exec_lo
	s_wait_alu depctr_sa_sdst(0)
	s_and_b32 s0, s0, exec_lo
	s_wait_alu depctr_sa_sdst(0)
	s_or_b32 s36, s35, s0
	s_and_b32 s35, vcc_lo, exec_lo
.LBB0_2:                                ; %v486
	s_wait_alu depctr_sa_sdst(0)
	s_or_b32 exec_lo, exec_lo, s6
	s_cmp_eq_u32 s8, 1
	s_cselect_b32 vcc_lo, -1, 0
	s_cmp_eq_u32 s8, 0
	s_wait_alu depctr_sa_sdst(0)
	v_dual_cndmask_b32 v1, v0, v1 :: v_dual_mov_b32 v0, 0
	s_cselect_b32 s0, -1, 0
.LBB0_3:                                ; %v495
                                        ; =>This Inner Loop Header: Depth=1
	v_cndmask_b32_e64 v2, 0, 1, vcc_hi
	s_wait_alu depctr_sa_sdst(0)
	s_and_b32 vcc_lo, s0, exec_lo
	s_cselect_b32 vcc_lo, 1, 0
	s_mov_b32 vcc_hi, s36
	s_wait_alu depctr_sa_sdst(0)
	s_cmp_lg_u32 vcc_lo, 1
	v_add_nc_u32_e32 v0, v2, v0
	s_delay_alu instid0(VALU_DEP_1)
	v_xor_b32_e32 v0, v0, v1
	s_cbranch_scc1 .LBB0_3
; %bb.4:                                ; %v496
	s_wait_kmcnt 0x0
	v_dual_mov_b32 v9, 0 :: v_dual_mov_b32 v2, s19
	v_dual_mov_b32 v1, s18 :: v_dual_mov_b32 v4, s3
	v_dual_mov_b32 v3, s2 :: v_dual_mov_b32 v6, s15
	v_cndmask_b32_e64 v10, 0, 1, s35
	v_dual_mov_b32 v5, s14 :: v_dual_mov_b32 v8, s17
	v_mov_b32_e32 v7, s16
	s_add_co_i32 s1, s1, s34
	s_clause 0x1
	global_store_b128 v9, v[1:4], s[4:5] offset:16
	global_store_b128 v9, v[5:8], s[4:5]
	s_wait_alu depctr_sa_sdst(0)
	v_xor3_b32 v0, s1, v10, v0
	v_readlane_b32 s19, v11, 8
	v_readlane_b32 s18, v11, 7
	v_readlane_b32 s17, v11, 6
	v_readlane_b32 s16, v11, 5
	v_readlane_b32 s15, v11, 4
	v_readlane_b32 s14, v11, 3
	v_readlane_b32 s13, v11, 2
	v_readlane_b32 s12, v11, 1
	v_readlane_b32 s6, v11, 0
	s_xor_saveexec_b32 s0, -1
	scratch_load_b32 v11, off, s32 offset:16 ; 4-byte Folded Reload
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s0
	s_wait_loadcnt 0x0
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	case7998_main, .Lfunc_end0-case7998_main
                                        ; -- End function
	.set .Lcase7998_main.num_vgpr, 12
	.set .Lcase7998_main.num_agpr, 0
	.set .Lcase7998_main.numbered_sgpr, 37
	.set .Lcase7998_main.num_named_barrier, 0
	.set .Lcase7998_main.private_seg_size, 24
	.set .Lcase7998_main.uses_vcc, 1
	.set .Lcase7998_main.uses_flat_scratch, 1
	.set .Lcase7998_main.has_dyn_sized_stack, 0
	.set .Lcase7998_main.has_recursion, 0
	.set .Lcase7998_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 592
; TotalNumSgprs: 39
; NumVgprs: 12
; ScratchSize: 24
; MemoryBound: 0
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 12
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 37
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amd_amdgpu_isa "amdgcn-amd-amdpal-unknown-gfx1200"
	.amdgpu_pal_metadata
---
amdpal.pipelines:
  - .registers:
      '0x2e12 (COMPUTE_PGM_RSRC1)': 0xe00f0001
      '0x2e13 (COMPUTE_PGM_RSRC2)': 0x381
    .shader_functions:
      case7998_main:
        .backend_stack_size: 0x18
        .lds_size:       0
        .sgpr_count:     0x27
        .stack_frame_size_in_bytes: 0x18
        .vgpr_count:     0xc
...
	.end_amdgpu_pal_metadata
