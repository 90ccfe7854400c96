	.amdgcn_target "amdgcn-amd-amdhsa-unknown-gfx1100"
	.amdhsa_code_object_version 6
	.text
	.globl	case1711_main                   ; -- Begin function case1711_main
	.p2align	7
	.type	case1711_main,@function
case1711_main:                          ; @case1711_main
; %bb.0:                                ; %v315
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_xor_saveexec_b32 s4, -1
	scratch_store_b32 off, v8, s32 offset:48 ; 4-byte Folded Spill
	scratch_store_b32 off, v9, s32 offset:52 ; 4-byte Folded Spill
	scratch_store_b32 off, v10, s32 offset:56 ; 4-byte Folded Spill
	s_mov_b32 exec_lo, s4
	v_writelane_b32 v8, s30, 0
	v_writelane_b32 v8, s31, 1
	scratch_store_b32 off, v1, s32 offset:32 ; 4-byte Folded Spill
	v_mov_b32_e32 v1, v0
	scratch_load_b32 v0, off, s32 offset:32 ; 4-byte Folded Reload
	s_mov_b32 s4, s17
                                        ; implicit-def: $vgpr10 : SGPR spill to VGPR lane
	v_writelane_b32 v10, s16, 0
	s_mov_b32 s6, s3
	v_writelane_b32 v10, s2, 1
	s_mov_b32 s2, s0
	v_readlane_b32 s0, v10, 1
                                        ; kill: def $sgpr4 killed $sgpr4 def $sgpr4_sgpr5
	s_mov_b32 s5, s18
	v_writelane_b32 v10, s4, 2
	v_writelane_b32 v10, s5, 3
                                        ; kill: def $sgpr2 killed $sgpr2 def $sgpr2_sgpr3
	s_mov_b32 s3, s1
	v_writelane_b32 v10, s2, 4
	v_writelane_b32 v10, s3, 5
                                        ; kill: def $vgpr1 killed $vgpr1 def $vgpr1_vgpr2 killed $exec
	s_waitcnt vmcnt(0)
	v_mov_b32_e32 v2, v0
                                        ; kill: def $sgpr0 killed $sgpr0 def $sgpr0_sgpr1
	s_mov_b32 s1, s6
	v_writelane_b32 v10, s0, 6
	v_writelane_b32 v10, s1, 7
	v_mov_b32_e32 v0, 0
	scratch_store_b32 off, v0, s32 offset:28 ; 4-byte Folded Spill
	s_load_b128 s[4:7], s[0:1], 0x8c
	s_waitcnt lgkmcnt(0)
	v_writelane_b32 v10, s4, 8
	v_writelane_b32 v10, s5, 9
	v_writelane_b32 v10, s6, 10
	v_writelane_b32 v10, s7, 11
	s_load_b32 s2, s[0:1], 0xffc
	s_waitcnt lgkmcnt(0)
	v_writelane_b32 v10, s2, 12
	s_load_b128 s[4:7], s[0:1], 0x4c
	s_waitcnt lgkmcnt(0)
	v_writelane_b32 v10, s4, 13
	v_writelane_b32 v10, s5, 14
	v_writelane_b32 v10, s6, 15
	v_writelane_b32 v10, s7, 16
	s_load_b256 s[4:11], s[0:1], 0xac
	s_waitcnt lgkmcnt(0)
	v_writelane_b32 v10, s4, 17
	v_writelane_b32 v10, s5, 18
	v_writelane_b32 v10, s6, 19
	v_writelane_b32 v10, s7, 20
	v_writelane_b32 v10, s8, 21
	v_writelane_b32 v10, s9, 22
	v_writelane_b32 v10, s10, 23
	v_writelane_b32 v10, s11, 24
	s_mov_b32 s2, s7
	v_writelane_b32 v10, s2, 25
	s_mov_b32 s2, s6
	v_writelane_b32 v10, s2, 26
	s_mov_b32 s2, s5
	v_writelane_b32 v10, s2, 27
	s_mov_b32 s2, s4
	v_writelane_b32 v10, s2, 28
	s_mov_b32 s2, s11
	v_writelane_b32 v10, s2, 29
	s_mov_b32 s2, s10
	v_writelane_b32 v10, s2, 30
	s_mov_b32 s2, s9
	v_writelane_b32 v10, s2, 31
	s_or_saveexec_b32 s33, -1
	scratch_store_b32 off, v10, s32 offset:4 ; 4-byte Folded Spill
	s_mov_b32 exec_lo, s33
	s_mov_b32 s2, s8
                                        ; implicit-def: $vgpr10 : SGPR spill to VGPR lane
	v_writelane_b32 v10, s2, 0
	s_load_b64 s[2:3], s[0:1], 0x88
	s_waitcnt lgkmcnt(0)
	v_writelane_b32 v10, s2, 1
	v_writelane_b32 v10, s3, 2
	s_load_b64 s[2:3], s[0:1], 0x0
	s_waitcnt lgkmcnt(0)
	v_writelane_b32 v10, s2, 3
	v_writelane_b32 v10, s3, 4
	s_mov_b32 s3, s0
	v_mov_b32_e32 v0, v1
	s_mov_b32 s2, s1
	v_mov_b32_e32 v1, v2
	v_add_co_u32 v0, s3, s3, v0
	v_add_co_ci_u32_e64 v2, s2, s2, v1, s3
                                        ; kill: def $vgpr0 killed $vgpr0 def $vgpr0_vgpr1 killed $exec
	v_mov_b32_e32 v1, v2
	global_load_b32 v0, v[0:1], off
	s_mov_b32 s2, 2
	v_writelane_b32 v10, s2, 5
	s_waitcnt vmcnt(0)
	v_lshlrev_b32_e64 v0, s2, v0
	global_load_b32 v0, v0, s[0:1]
	s_waitcnt vmcnt(0)
	global_load_b32 v0, v0, s[0:1]
	s_waitcnt vmcnt(0)
	global_load_b32 v0, v0, s[0:1]
	s_waitcnt vmcnt(0)
	scratch_store_b32 off, v0, s32 offset:24 ; 4-byte Folded Spill
	s_mov_b32 s0, 1
	v_and_b32_e64 v0, v0, s0
	scratch_store_b32 off, v0, s32 offset:20 ; 4-byte Folded Spill
	s_mov_b32 s0, 0
	v_mov_b32_e32 v0, s0
	v_mov_b32_e32 v4, s0
	v_mov_b32_e32 v3, s0
                                        ; kill: def $vgpr0 killed $vgpr0 def $vgpr0_vgpr1_vgpr2 killed $exec
	v_mov_b32_e32 v1, v4
	v_mov_b32_e32 v2, v3
	s_mov_b32 s0, exec_lo
	v_writelane_b32 v10, s0, 6
	s_or_saveexec_b32 s33, -1
	scratch_store_b32 off, v10, s32         ; 4-byte Folded Spill
	s_mov_b32 exec_lo, s33
	scratch_store_b96 off, v[0:2], s32 offset:8 ; 12-byte Folded Spill
                                        ; implicit-def: $sgpr0
.LBB0_1:                                ; =>This Inner Loop Header: Depth=1
	s_or_saveexec_b32 s33, -1
	scratch_load_b32 v10, off, s32          ; 4-byte Folded Reload
	s_mov_b32 exec_lo, s33
	s_waitcnt vmcnt(0)
	v_readlane_b32 s0, v10, 7
	scratch_load_b96 v[0:2], off, s32 offset:8 ; 12-byte Folded Reload
	scratch_load_b32 v3, off, s32 offset:24 ; 4-byte Folded Reload
	scratch_load_b32 v4, off, s32 offset:20 ; 4-byte Folded Reload
	s_waitcnt vmcnt(0)
	v_readfirstlane_b32 s1, v4
	v_cmp_eq_u32_e64 s0, s1, v4
	s_and_saveexec_b32 s0, s0
	s_mov_b32 m0, s1
	v_movreld_b32_e32 v0, v3
	scratch_store_b96 off, v[0:2], s32 offset:36 ; 12-byte Folded Spill
	scratch_store_b96 off, v[0:2], s32 offset:8 ; 12-byte Folded Spill
	s_mov_b32 s1, s0
	v_writelane_b32 v10, s1, 7
	s_or_saveexec_b32 s33, -1
	scratch_store_b32 off, v10, s32         ; 4-byte Folded Spill
	s_mov_b32 exec_lo, s33
	s_xor_b32 exec_lo, exec_lo, s0
	s_cbranch_execnz .LBB0_1
; %bb.2:
	s_or_saveexec_b32 s33, -1
	scratch_load_b32 v10, off, s32          ; 4-byte Folded Reload
	s_mov_b32 exec_lo, s33
	s_waitcnt vmcnt(0)
	v_readlane_b32 s0, v10, 6
	s_mov_b32 exec_lo, s0
; %bb.3:
	s_or_saveexec_b32 s33, -1
	scratch_load_b32 v9, off, s32           ; 4-byte Folded Reload
	s_mov_b32 exec_lo, s33
	s_or_saveexec_b32 s33, -1
	scratch_load_b32 v10, off, s32 offset:4 ; 4-byte Folded Reload
	s_mov_b32 exec_lo, s33
	s_waitcnt vmcnt(1)
	v_readlane_b32 s4, v9, 3
	v_readlane_b32 s5, v9, 4
	v_readlane_b32 s0, v9, 1
	v_readlane_b32 s1, v9, 2
	s_waitcnt vmcnt(0)
	v_readlane_b32 s6, v10, 4
	v_readlane_b32 s7, v10, 5
	v_readlane_b32 s8, v10, 25
	v_readlane_b32 s9, v10, 26
	v_readlane_b32 s10, v10, 27
	v_readlane_b32 s11, v10, 28
	v_readlane_b32 s12, v10, 29
	v_readlane_b32 s13, v10, 30
	v_readlane_b32 s14, v10, 31
	v_readlane_b32 s15, v9, 0
	v_readlane_b32 s16, v10, 13
	v_readlane_b32 s17, v10, 14
	v_readlane_b32 s18, v10, 15
	v_readlane_b32 s19, v10, 16
	v_readlane_b32 s20, v10, 8
	v_readlane_b32 s21, v10, 9
	v_readlane_b32 s22, v10, 10
	v_readlane_b32 s23, v10, 11
	v_readlane_b32 s24, v9, 5
	v_readlane_b32 s25, v10, 12
	v_readlane_b32 s26, v10, 0
	v_readlane_b32 vcc_lo, v10, 2
	v_readlane_b32 vcc_hi, v10, 3
	scratch_load_b32 v0, off, s32 offset:28 ; 4-byte Folded Reload
	scratch_load_b96 v[1:3], off, s32 offset:36 ; 12-byte Folded Reload
	s_waitcnt vmcnt(0)
	global_store_b96 v0, v[1:3], s[6:7]
                                        ; implicit-def: $sgpr2_sgpr3
	s_mov_b32 s28, s3
	s_mov_b32 s30, s25
	s_mov_b32 s31, s28
	s_mov_b32 s2, s30
	s_mov_b32 s3, s31
	s_mov_b32 s29, vcc_lo
	s_mov_b32 s27, vcc_hi
	s_sub_u32 s2, s2, s29
	s_subb_u32 s27, s3, s27
                                        ; kill: def $sgpr2 killed $sgpr2 def $sgpr2_sgpr3
	s_mov_b32 s3, s27
                                        ; kill: def $sgpr26 killed $sgpr26 def $sgpr26_sgpr27
	s_mov_b32 s27, s28
                                        ; kill: def $sgpr26 killed $sgpr26 killed $sgpr26_sgpr27
                                        ; kill: def $sgpr26 killed $sgpr26 def $sgpr26_sgpr27
	s_mov_b32 s27, s25
	s_lshr_b64 s[24:25], s[2:3], s24
	s_mov_b32 s2, s24
	s_mov_b32 s3, s25
	s_mov_b32 s25, s26
	s_mov_b32 s24, s27
	s_sub_u32 s2, s2, s25
	s_subb_u32 s24, s3, s24
                                        ; kill: def $sgpr2 killed $sgpr2 def $sgpr2_sgpr3
	s_mov_b32 s3, s24
	v_mov_b32_e32 v1, s20
	v_mov_b32_e32 v2, s21
	v_mov_b32_e32 v3, s22
	v_mov_b32_e32 v4, s23
	global_store_b128 v0, v[1:4], s[6:7]
	v_mov_b32_e32 v1, s16
	v_mov_b32_e32 v2, s17
	v_mov_b32_e32 v3, s18
	v_mov_b32_e32 v4, s19
	global_store_b128 v0, v[1:4], s[6:7]
	v_mov_b32_e32 v1, s15
	v_mov_b32_e32 v7, s14
	v_mov_b32_e32 v6, s13
	v_mov_b32_e32 v5, s12
                                        ; kill: def $vgpr1 killed $vgpr1 def $vgpr1_vgpr2_vgpr3_vgpr4 killed $exec
	v_mov_b32_e32 v2, v7
	v_mov_b32_e32 v3, v6
	v_mov_b32_e32 v4, v5
	global_store_b128 v0, v[1:4], s[6:7] offset:16
	v_mov_b32_e32 v1, s11
	v_mov_b32_e32 v7, s10
	v_mov_b32_e32 v6, s9
	v_mov_b32_e32 v5, s8
                                        ; kill: def $vgpr1 killed $vgpr1 def $vgpr1_vgpr2_vgpr3_vgpr4 killed $exec
	v_mov_b32_e32 v2, v7
	v_mov_b32_e32 v3, v6
	v_mov_b32_e32 v4, v5
	global_store_b128 v0, v[1:4], s[6:7]
                                        ; kill: def $sgpr0 killed $sgpr0 killed $sgpr0_sgpr1
	s_mov_b32 s1, s4
	s_xor_b32 s0, s0, s1
	s_mov_b32 s1, s2
	s_add_i32 s3, s0, s1
                                        ; implicit-def: $sgpr0_sgpr1_sgpr2
	s_mov_b32 s2, s0
                                        ; implicit-def: $sgpr4_sgpr5_sgpr6
	s_mov_b32 s1, s5
                                        ; implicit-def: $sgpr4_sgpr5_sgpr6
	s_mov_b32 s0, s6
	v_mov_b32_e32 v0, s3
                                        ; implicit-def: $sgpr3
	v_mov_b32_e32 v1, s3
	v_mov_b32_e32 v2, s2
	v_mov_b32_e32 v3, s1
	v_mov_b32_e32 v4, s0
	v_readlane_b32 s30, v8, 0
	v_readlane_b32 s31, v8, 1
	v_readlane_b32 s0, v8, 2
	s_xor_saveexec_b32 s1, -1
	scratch_load_b32 v8, off, s33 offset:48 ; 4-byte Folded Reload
	scratch_load_b32 v9, off, s33 offset:52 ; 4-byte Folded Reload
	scratch_load_b32 v10, off, s33 offset:56 ; 4-byte Folded Reload
	s_mov_b32 exec_lo, s1
	s_mov_b32 s33, s0
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	case1711_main, .Lfunc_end0-case1711_main
                                        ; -- End function
	.set .Lcase1711_main.num_vgpr, 11
	.set .Lcase1711_main.num_agpr, 0
	.set .Lcase1711_main.numbered_sgpr, 34
	.set .Lcase1711_main.num_named_barrier, 0
	.set .Lcase1711_main.private_seg_size, 64
	.set .Lcase1711_main.uses_vcc, 1
	.set .Lcase1711_main.uses_flat_scratch, 0
	.set .Lcase1711_main.has_dyn_sized_stack, 0
	.set .Lcase1711_main.has_recursion, 0
	.set .Lcase1711_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 1496
; TotalNumSgprs: 36
; NumVgprs: 11
; ScratchSize: 64
; MemoryBound: 0
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 11
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 34
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa-unknown-gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
