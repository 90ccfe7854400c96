	.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
	.amdhsa_code_object_version 6
	.text
	.globl	k                               ; -- Begin function k
	.p2align	8
	.type	k,@function
k:                                      ; @k
; %bb.0:                                ; %n.0
	s_add_u32 s0, s0, s17
	s_addc_u32 s1, s1, 0
	v_mov_b32_e32 v1, 0
	buffer_store_dword v1, off, s[0:3], 0 offset:20 ; 4-byte Folded Spill
	s_mov_b64 s[4:5], 8
	s_or_b64 s[4:5], s[8:9], s[4:5]
                                        ; implicit-def: $vgpr7 : SGPR spill to VGPR lane
	v_writelane_b32 v7, s4, 0
	v_writelane_b32 v7, s5, 1
	s_mov_b64 s[4:5], 12
	s_or_b64 s[4:5], s[8:9], s[4:5]
	v_writelane_b32 v7, s4, 2
	v_writelane_b32 v7, s5, 3
	s_load_dwordx2 s[4:5], s[8:9], 0x0
	s_waitcnt lgkmcnt(0)
	v_writelane_b32 v7, s4, 4
	v_writelane_b32 v7, s5, 5
	s_load_dword s4, s[8:9], 0x10
	s_waitcnt lgkmcnt(0)
	s_and_b32 s4, 1, s4
	s_cmp_eq_u32 s4, 1
	v_mov_b32_e32 v4, 0x27000
	v_mov_b32_e32 v5, 0x1000
	v_mov_b32_e32 v6, 1
                                        ; kill: def $vgpr0 killed $vgpr0 def $vgpr0_vgpr1_vgpr2_vgpr3 killed $exec
	v_mov_b32_e32 v1, v6
	v_mov_b32_e32 v2, v5
	v_mov_b32_e32 v3, v4
	buffer_store_dword v0, off, s[0:3], 0 offset:4 ; 4-byte Folded Spill
	s_nop 0
	buffer_store_dword v1, off, s[0:3], 0 offset:8 ; 4-byte Folded Spill
	buffer_store_dword v2, off, s[0:3], 0 offset:12 ; 4-byte Folded Spill
	buffer_store_dword v3, off, s[0:3], 0 offset:16 ; 4-byte Folded Spill
	s_mov_b32 s4, 0
	v_writelane_b32 v7, s4, 6
	s_cselect_b32 s4, 1, 0
	v_writelane_b32 v7, s4, 7
	s_mov_b64 s[4:5], exec
	v_writelane_b32 v7, s4, 8
	v_writelane_b32 v7, s5, 9
	s_or_saveexec_b64 s[14:15], -1
	buffer_store_dword v7, off, s[0:3], 0   ; 4-byte Folded Spill
	s_mov_b64 exec, s[14:15]
.LBB0_1:                                ; =>This Inner Loop Header: Depth=1
	s_or_saveexec_b64 s[14:15], -1
	buffer_load_dword v7, off, s[0:3], 0    ; 4-byte Folded Reload
	s_mov_b64 exec, s[14:15]
	buffer_load_dword v0, off, s[0:3], 0 offset:4 ; 4-byte Folded Reload
	buffer_load_dword v1, off, s[0:3], 0 offset:8 ; 4-byte Folded Reload
	buffer_load_dword v2, off, s[0:3], 0 offset:12 ; 4-byte Folded Reload
	buffer_load_dword v3, off, s[0:3], 0 offset:16 ; 4-byte Folded Reload
	s_waitcnt vmcnt(3)
	v_readfirstlane_b32 s8, v0
	s_waitcnt vmcnt(2)
	v_readfirstlane_b32 s12, v1
	s_mov_b32 s4, s8
	s_mov_b32 s5, s12
	v_cmp_eq_u64_e64 s[4:5], s[4:5], v[0:1]
	s_waitcnt vmcnt(1)
	v_readfirstlane_b32 s7, v2
	s_waitcnt vmcnt(0)
	v_readfirstlane_b32 s6, v3
	s_mov_b32 s10, s7
	s_mov_b32 s11, s6
	v_cmp_eq_u64_e64 s[10:11], s[10:11], v[2:3]
	s_and_b64 s[4:5], s[4:5], s[10:11]
                                        ; kill: def $sgpr8 killed $sgpr8 def $sgpr8_sgpr9_sgpr10_sgpr11
	s_mov_b32 s9, s12
	s_mov_b32 s10, s7
	s_mov_b32 s11, s6
	v_writelane_b32 v7, s8, 10
	v_writelane_b32 v7, s9, 11
	v_writelane_b32 v7, s10, 12
	v_writelane_b32 v7, s11, 13
	s_and_saveexec_b64 s[4:5], s[4:5]
	v_writelane_b32 v7, s4, 14
	v_writelane_b32 v7, s5, 15
	s_or_saveexec_b64 s[14:15], -1
	buffer_store_dword v7, off, s[0:3], 0   ; 4-byte Folded Spill
	s_mov_b64 exec, s[14:15]
; %bb.2:                                ;   in Loop: Header=BB0_1 Depth=1
	s_or_saveexec_b64 s[14:15], -1
	buffer_load_dword v7, off, s[0:3], 0    ; 4-byte Folded Reload
	s_mov_b64 exec, s[14:15]
	s_waitcnt vmcnt(0)
	v_readlane_b32 s4, v7, 14
	v_readlane_b32 s5, v7, 15
	v_readlane_b32 s8, v7, 10
	v_readlane_b32 s9, v7, 11
	v_readlane_b32 s10, v7, 12
	v_readlane_b32 s11, v7, 13
	v_readlane_b32 s6, v7, 6
	s_nop 4
	buffer_load_dword v0, off, s[8:11], s6
	s_waitcnt vmcnt(0)
	buffer_store_dword v0, off, s[0:3], 0 offset:24 ; 4-byte Folded Spill
	s_xor_b64 exec, exec, s[4:5]
	s_cbranch_execnz .LBB0_1
; %bb.3:
	s_or_saveexec_b64 s[14:15], -1
	buffer_load_dword v7, off, s[0:3], 0    ; 4-byte Folded Reload
	s_mov_b64 exec, s[14:15]
	s_waitcnt vmcnt(0)
	v_readlane_b32 s4, v7, 4
	v_readlane_b32 s5, v7, 5
	v_readlane_b32 s10, v7, 0
	v_readlane_b32 s11, v7, 1
	v_readlane_b32 s6, v7, 2
	v_readlane_b32 s7, v7, 3
	v_readlane_b32 s8, v7, 8
	v_readlane_b32 s9, v7, 9
	v_readlane_b32 s12, v7, 7
	buffer_load_dword v0, off, s[0:3], 0 offset:20 ; 4-byte Folded Reload
	buffer_load_dword v1, off, s[0:3], 0 offset:24 ; 4-byte Folded Reload
	s_cmp_lg_u32 s12, 0
	s_mov_b64 exec, s[8:9]
	s_mov_b32 s9, s7
	s_mov_b32 s8, s11
	s_cselect_b32 s8, s8, s9
	s_mov_b32 s7, s6
	s_mov_b32 s6, s10
	s_cselect_b32 s6, s6, s7
                                        ; kill: def $sgpr6 killed $sgpr6 def $sgpr6_sgpr7
	s_mov_b32 s7, s8
	s_load_dword s6, s[6:7], 0x0
	s_waitcnt vmcnt(0) lgkmcnt(0)
	v_add_u32_e64 v1, v1, s6
	global_store_dword v0, v1, s[4:5]
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel k
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 32
		.amdhsa_kernarg_size 280
		.amdhsa_user_sgpr_count 14
		.amdhsa_user_sgpr_private_segment_buffer 1
		.amdhsa_user_sgpr_dispatch_ptr 1
		.amdhsa_user_sgpr_queue_ptr 1
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 1
		.amdhsa_user_sgpr_flat_scratch_init 1
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_system_sgpr_private_segment_wavefront_offset 1
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 1
		.amdhsa_system_sgpr_workgroup_id_z 1
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 2
		.amdhsa_next_free_vgpr 8
		.amdhsa_next_free_sgpr 18
		.amdhsa_reserve_vcc 0
		.amdhsa_reserve_flat_scratch 0
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_dx10_clamp 1
		.amdhsa_ieee_mode 1
		.amdhsa_fp16_overflow 0
		.amdhsa_exception_fp_ieee_invalid_op 0
		.amdhsa_exception_fp_denorm_src 0
		.amdhsa_exception_fp_ieee_div_zero 0
		.amdhsa_exception_fp_ieee_overflow 0
		.amdhsa_exception_fp_ieee_underflow 0
		.amdhsa_exception_fp_ieee_inexact 0
		.amdhsa_exception_int_div_zero 0
	.end_amdhsa_kernel
	.text
.Lfunc_end0:
	.size	k, .Lfunc_end0-k
                                        ; -- End function
	.set k.num_vgpr, 8
	.set k.num_agpr, 0
	.set k.numbered_sgpr, 18
	.set k.num_named_barrier, 0
	.set k.private_seg_size, 32
	.set k.uses_vcc, 0
	.set k.uses_flat_scratch, 0
	.set k.has_dyn_sized_stack, 0
	.set k.has_recursion, 0
	.set k.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 724
; TotalNumSgprs: 22
; NumVgprs: 8
; ScratchSize: 32
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 2
; VGPRBlocks: 1
; NumSGPRsForWavesPerEU: 22
; NumVGPRsForWavesPerEU: 8
; Occupancy: 10
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 1
; COMPUTE_PGM_RSRC2:USER_SGPR: 14
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 1
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 2
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 0
	.set amdgpu.max_num_named_barrier, 0
	.section	.AMDGPU.csdata,"",@progbits
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:
  - .args:
      - .address_space:  global
        .name:           out
        .offset:         0
        .size:           8
        .value_kind:     global_buffer
      - .name:           a
        .offset:         8
        .size:           4
        .value_kind:     by_value
      - .name:           b
        .offset:         12
        .size:           4
        .value_kind:     by_value
      - .name:           c
        .offset:         16
        .size:           1
        .value_kind:     by_value
      - .offset:         24
        .size:           4
        .value_kind:     hidden_block_count_x
      - .offset:         28
        .size:           4
        .value_kind:     hidden_block_count_y
      - .offset:         32
        .size:           4
        .value_kind:     hidden_block_count_z
      - .offset:         36
        .size:           2
        .value_kind:     hidden_group_size_x
      - .offset:         38
        .size:           2
        .value_kind:     hidden_group_size_y
      - .offset:         40
        .size:           2
        .value_kind:     hidden_group_size_z
      - .offset:         42
        .size:           2
        .value_kind:     hidden_remainder_x
      - .offset:         44
        .size:           2
        .value_kind:     hidden_remainder_y
      - .offset:         46
        .size:           2
        .value_kind:     hidden_remainder_z
      - .offset:         64
        .size:           8
        .value_kind:     hidden_global_offset_x
      - .offset:         72
        .size:           8
        .value_kind:     hidden_global_offset_y
      - .offset:         80
        .size:           8
        .value_kind:     hidden_global_offset_z
      - .offset:         88
        .size:           2
        .value_kind:     hidden_grid_dims
      - .offset:         104
        .size:           8
        .value_kind:     hidden_hostcall_buffer
      - .offset:         112
        .size:           8
        .value_kind:     hidden_multigrid_sync_arg
      - .offset:         120
        .size:           8
        .value_kind:     hidden_heap_v1
      - .offset:         128
        .size:           8
        .value_kind:     hidden_default_queue
      - .offset:         136
        .size:           8
        .value_kind:     hidden_completion_action
      - .offset:         224
        .size:           8
        .value_kind:     hidden_queue_ptr
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 280
    .max_flat_workgroup_size: 1024
    .name:           k
    .private_segment_fixed_size: 32
    .sgpr_count:     22
    .sgpr_spill_count: 16
    .symbol:         k.kd
    .uses_dynamic_stack: false
    .vgpr_count:     8
    .vgpr_spill_count: 8
    .wavefront_size: 64
amdhsa.target:   amdgcn-amd-amdhsa--gfx906
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
