	.amdgcn_target "amdgcn-amd-amdhsa--gfx904"
	.amdhsa_code_object_version 6
	.text
	.globl	case635_main                    ; -- Begin function case635_main
	.p2align	8
	.type	case635_main,@function
case635_main:                           ; @case635_main
; %bb.0:                                ; %v203
	s_load_dwordx4 s[8:11], s[8:9], 0x0
	v_lshlrev_b32_e32 v1, 2, v0
	v_mov_b32_e32 v3, v0
	s_add_u32 s0, s0, s17
	s_addc_u32 s1, s1, 0
	s_waitcnt lgkmcnt(0)
	global_load_dword v5, v1, s[10:11]
	v_mov_b32_e32 v0, s11
	buffer_store_dword v3, off, s[0:3], 0 offset:36 ; 4-byte Folded Spill
	v_mov_b32_e32 v4, 0x27fac
	s_mov_b64 s[16:17], exec
	s_waitcnt vmcnt(1)
	v_add_co_u32_e32 v1, vcc, s10, v5
	v_addc_co_u32_e32 v2, vcc, 0, v0, vcc
	v_and_b32_e32 v0, 63, v3
	v_lshlrev_b32_e32 v0, 2, v0
	global_load_dword v6, v0, s[10:11]
	v_cmp_ne_u32_e32 vcc, 0, v5
	v_lshlrev_b32_e32 v0, 2, v5
	global_load_dword v0, v0, s[10:11]
	v_mov_b32_e32 v3, 0x1000
	s_waitcnt vmcnt(1)
	v_lshlrev_b32_e32 v5, 2, v6
	global_load_dword v7, v5, s[10:11] offset:28
	v_mov_b32_e32 v6, 0x80
	v_cndmask_b32_e64 v6, v6, 64, vcc
	buffer_store_dword v6, off, s[0:3], 0 offset:16 ; 4-byte Folded Spill
	global_load_dwordx2 v[5:6], v5, s[10:11]
	s_waitcnt vmcnt(3)
	v_lshlrev_b32_e32 v0, 2, v0
	s_waitcnt vmcnt(0)
	buffer_store_dword v5, off, s[0:3], 0 offset:24 ; 4-byte Folded Spill
	s_nop 0
	buffer_store_dword v6, off, s[0:3], 0 offset:28 ; 4-byte Folded Spill
	v_lshlrev_b32_e32 v7, 2, v7
	global_load_dword v7, v7, s[10:11]
	s_nop 0
	global_load_dword v0, v0, s[10:11]
	s_waitcnt vmcnt(1)
	v_mov_b32_e32 v6, v7
	s_waitcnt vmcnt(0)
	buffer_store_dword v0, off, s[0:3], 0 offset:20 ; 4-byte Folded Spill
	buffer_load_dword v0, off, s[0:3], 0 offset:36 ; 4-byte Folded Reload
	v_lshlrev_b32_e32 v5, 2, v6
	buffer_store_dword v5, off, s[0:3], 0 offset:32 ; 4-byte Folded Spill
	s_waitcnt vmcnt(1)
	v_lshlrev_b32_e32 v7, 7, v0
.LBB0_1:                                ; =>This Inner Loop Header: Depth=1
	v_readfirstlane_b32 s12, v1
	v_readfirstlane_b32 s13, v2
	v_cmp_eq_u64_e32 vcc, s[12:13], v[1:2]
	buffer_load_dword v1, off, s[0:3], 0 offset:16 ; 4-byte Folded Reload
	v_readfirstlane_b32 s14, v3
	v_readfirstlane_b32 s15, v4
	v_cmp_eq_u64_e64 s[4:5], s[14:15], v[3:4]
	s_and_b64 s[4:5], vcc, s[4:5]
	s_waitcnt vmcnt(0)
	v_readfirstlane_b32 s18, v1
	v_cmp_eq_u32_e64 s[6:7], s18, v1
	s_and_b64 s[4:5], s[4:5], s[6:7]
	s_and_saveexec_b64 s[4:5], s[4:5]
	s_nop 1
	buffer_load_dword v5, off, s[12:15], s18
                                        ; implicit-def: $vgpr1
                                        ; kill: killed $vgpr1
                                        ; implicit-def: $vgpr1_vgpr2_vgpr3_vgpr4
	s_xor_b64 exec, exec, s[4:5]
	s_cbranch_execnz .LBB0_1
; %bb.2:
	s_mov_b64 exec, s[16:17]
	global_store_dword v7, v0, s[8:9] offset:4
	buffer_store_dword v6, off, s[0:3], 0 offset:12
	s_waitcnt vmcnt(0)
	buffer_store_dword v0, off, s[0:3], 0 offset:8
	s_waitcnt vmcnt(0)
	buffer_store_dword v0, off, s[0:3], 0 offset:4
	s_waitcnt vmcnt(0)
	buffer_store_dword v5, off, s[0:3], 0
	s_waitcnt vmcnt(0)
	buffer_load_dword v0, off, s[0:3], 0 offset:32 ; 4-byte Folded Reload
	buffer_load_dword v1, off, s[0:3], 0 offset:24 ; 4-byte Folded Reload
	buffer_load_dword v2, off, s[0:3], 0 offset:28 ; 4-byte Folded Reload
	s_waitcnt vmcnt(2)
	global_load_dword v0, v0, s[10:11] offset:4
	s_waitcnt vmcnt(0)
	v_add_u32_e32 v0, v0, v1
	v_xor_b32_e32 v0, v0, v2
	global_load_dword v1, v7, s[8:9]
	buffer_load_dword v2, off, s[0:3], 0 offset:20 ; 4-byte Folded Reload
	s_waitcnt vmcnt(0)
	v_xad_u32 v0, v0, v2, v1
	global_store_dword v7, v0, s[8:9]
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel case635_main
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 48
		.amdhsa_kernarg_size 272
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
		.amdhsa_next_free_sgpr 19
		.amdhsa_reserve_vcc 1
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
	.size	case635_main, .Lfunc_end0-case635_main
                                        ; -- End function
	.set case635_main.num_vgpr, 8
	.set case635_main.num_agpr, 0
	.set case635_main.numbered_sgpr, 19
	.set case635_main.num_named_barrier, 0
	.set case635_main.private_seg_size, 48
	.set case635_main.uses_vcc, 1
	.set case635_main.uses_flat_scratch, 0
	.set case635_main.has_dyn_sized_stack, 0
	.set case635_main.has_recursion, 0
	.set case635_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 496
; TotalNumSgprs: 23
; NumVgprs: 8
; ScratchSize: 48
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 2
; VGPRBlocks: 1
; NumSGPRsForWavesPerEU: 23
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
        .name:           n.0
        .offset:         0
        .size:           8
        .value_kind:     global_buffer
      - .address_space:  constant
        .name:           n.1
        .offset:         8
        .size:           8
        .value_kind:     global_buffer
      - .offset:         16
        .size:           4
        .value_kind:     hidden_block_count_x
      - .offset:         20
        .size:           4
        .value_kind:     hidden_block_count_y
      - .offset:         24
        .size:           4
        .value_kind:     hidden_block_count_z
      - .offset:         28
        .size:           2
        .value_kind:     hidden_group_size_x
      - .offset:         30
        .size:           2
        .value_kind:     hidden_group_size_y
      - .offset:         32
        .size:           2
        .value_kind:     hidden_group_size_z
      - .offset:         34
        .size:           2
        .value_kind:     hidden_remainder_x
      - .offset:         36
        .size:           2
        .value_kind:     hidden_remainder_y
      - .offset:         38
        .size:           2
        .value_kind:     hidden_remainder_z
      - .offset:         56
        .size:           8
        .value_kind:     hidden_global_offset_x
      - .offset:         64
        .size:           8
        .value_kind:     hidden_global_offset_y
      - .offset:         72
        .size:           8
        .value_kind:     hidden_global_offset_z
      - .offset:         80
        .size:           2
        .value_kind:     hidden_grid_dims
      - .offset:         96
        .size:           8
        .value_kind:     hidden_hostcall_buffer
      - .offset:         104
        .size:           8
        .value_kind:     hidden_multigrid_sync_arg
      - .offset:         112
        .size:           8
        .value_kind:     hidden_heap_v1
      - .offset:         120
        .size:           8
        .value_kind:     hidden_default_queue
      - .offset:         128
        .size:           8
        .value_kind:     hidden_completion_action
      - .offset:         216
        .size:           8
        .value_kind:     hidden_queue_ptr
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 272
    .max_flat_workgroup_size: 1024
    .name:           case635_main
    .private_segment_fixed_size: 48
    .sgpr_count:     23
    .sgpr_spill_count: 0
    .symbol:         case635_main.kd
    .uses_dynamic_stack: false
    .vgpr_count:     8
    .vgpr_spill_count: 6
    .wavefront_size: 64
amdhsa.target:   amdgcn-amd-amdhsa--gfx904
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
