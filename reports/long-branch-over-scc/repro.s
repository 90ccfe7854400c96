	.amdgcn_target "amdgcn-amd-amdhsa--gfx1200"
	.amdhsa_code_object_version 6
	.text
	.globl	case6951_main                   ; -- Begin function case6951_main
	.p2align	8
	.type	case6951_main,@function
case6951_main:                          ; @case6951_main
; %bb.0:
lanefuzz.marker.0:
	s_nop 0
lanefuzz.marker.1:
	s_nop 0
	s_cbranch_scc0 .LBB0_2
; %bb.1:
lanefuzz.marker.2:
	s_nop 0
; %bb.4:
	s_getpc_b64 s[4:5]
.Lpost_getpc0:
	s_wait_alu depctr_sa_sdst(0)
	s_add_co_u32 s4, s4, (.LBB0_3-.Lpost_getpc0)&4294967295
	s_add_co_ci_u32 s5, s5, (.LBB0_3-.Lpost_getpc0)>>32
	s_wait_alu depctr_sa_sdst(0)
	s_setpc_b64 s[4:5]
.LBB0_2:
	v_mov_b32_e32 v0, s4
	v_mov_b32_e32 v1, s5
	v_mov_b32_e32 v2, s6
	v_mov_b32_e32 v3, s7
	scratch_store_b128 off, v[0:3], off scope:SCOPE_SYS
	s_wait_storecnt 0x0
	scratch_store_b32 off, v4, off offset:8116 scope:SCOPE_SYS
	s_wait_storecnt 0x0
	s_clause 0x4                            ; 28-byte Folded Spill
	scratch_store_b32 off, v4, off offset:8
	scratch_store_b64 off, v[5:6], off offset:12
	scratch_store_b32 off, v7, off offset:20
	scratch_store_b32 off, v8, off offset:24
	scratch_store_b64 off, v[9:10], off offset:28
lanefuzz.marker.3:
	s_nop 0
	s_clause 0x2                            ; 4-byte Folded Reload
	scratch_load_b32 v8, off, off offset:24
	s_nop 0
	scratch_load_b128 v[0:3], off, off scope:SCOPE_SYS
	s_wait_loadcnt 0x0
	scratch_load_b128 v[4:7], off, off offset:8116 scope:SCOPE_SYS
	s_wait_loadcnt 0x0
	scratch_load_b64 v[9:10], off, off offset:28 th:TH_LOAD_LU ; 8-byte Folded Reload
	s_cmp_eq_u32 s4, 0
	s_wait_loadcnt 0x0
	s_clause 0x1
	global_store_b128 v[9:10], v[0:3], off offset:20
	global_store_b128 v[9:10], v[4:7], off offset:36
	s_clause 0x2                            ; 16-byte Folded Reload
	scratch_load_b32 v7, off, off offset:20
	scratch_load_b64 v[5:6], off, off offset:12
	scratch_load_b32 v4, off, off offset:8
.LBB0_3:
	s_cselect_b32 s4, 1, 0
	s_wait_loadcnt 0x0
lanefuzz.marker.5:
	s_nop 0
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel case6951_main
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 40
		.amdhsa_kernarg_size 20
		.amdhsa_user_sgpr_count 2
		.amdhsa_user_sgpr_dispatch_ptr 0
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_wavefront_size32 0
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_enable_private_segment 1
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 48
		.amdhsa_next_free_sgpr 8
		.amdhsa_reserve_vcc 0
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_fp16_overflow 0
		.amdhsa_workgroup_processor_mode 1
		.amdhsa_memory_ordered 1
		.amdhsa_forward_progress 1
		.amdhsa_inst_pref_size 3
		.amdhsa_round_robin_scheduling 0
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
	.size	case6951_main, .Lfunc_end0-case6951_main
                                        ; -- End function
	.set case6951_main.num_vgpr, 48
	.set case6951_main.num_agpr, 0
	.set case6951_main.numbered_sgpr, 8
	.set case6951_main.num_named_barrier, 0
	.set case6951_main.private_seg_size, 40
	.set case6951_main.uses_vcc, 0
	.set case6951_main.uses_flat_scratch, 1
	.set case6951_main.has_dyn_sized_stack, 0
	.set case6951_main.has_recursion, 0
	.set case6951_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 320
; TotalNumSgprs: 8
; NumVgprs: 48
; ScratchSize: 40
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 11
; NumSGPRsForWavesPerEU: 8
; NumVGPRsForWavesPerEU: 48
; Occupancy: 16
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 1
; COMPUTE_PGM_RSRC2:USER_SGPR: 2
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 0
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:
  - .args:
      - .address_space:  global
        .offset:         0
        .size:           8
        .value_kind:     global_buffer
      - .address_space:  constant
        .offset:         8
        .size:           8
        .value_kind:     global_buffer
      - .offset:         16
        .size:           4
        .value_kind:     by_value
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 20
    .max_flat_workgroup_size: 1024
    .name:           case6951_main
    .private_segment_fixed_size: 40
    .sgpr_count:     8
    .sgpr_spill_count: 0
    .symbol:         case6951_main.kd
    .uses_dynamic_stack: false
    .vgpr_count:     48
    .vgpr_spill_count: 7
    .wavefront_size: 64
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1200
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
