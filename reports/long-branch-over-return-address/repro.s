	.amdgcn_target "amdgcn-amd-amdhsa--gfx1150"
	.amdhsa_code_object_version 6
	.text
	.globl	case5570_callee0                ; -- Begin function case5570_callee0
	.p2align	2
	.type	case5570_callee0,@function
case5570_callee0:                       ; @case5570_callee0
; %bb.0:                                ; %v57
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_mov_b32_e32 v0, 0
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	case5570_callee0, .Lfunc_end0-case5570_callee0
                                        ; -- End function
	.set case5570_callee0.num_vgpr, 1
	.set case5570_callee0.num_agpr, 0
	.set case5570_callee0.numbered_sgpr, 32
	.set case5570_callee0.num_named_barrier, 0
	.set case5570_callee0.private_seg_size, 0
	.set case5570_callee0.uses_vcc, 0
	.set case5570_callee0.uses_flat_scratch, 0
	.set case5570_callee0.has_dyn_sized_stack, 0
	.set case5570_callee0.has_recursion, 0
	.set case5570_callee0.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 12
; TotalNumSgprs: 32
; NumVgprs: 1
; ScratchSize: 0
; MemoryBound: 0
	.text
	.globl	case5570_main                   ; -- Begin function case5570_main
	.p2align	2
	.type	case5570_main,@function
case5570_main:                          ; @case5570_main
; %bb.0:                                ; %v265
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_and_b32_e32 v0, 1, v0
	s_bitcmp1_b32 s0, 0
	s_cselect_b32 s0, -1, 0
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	s_xor_b32 s1, s0, -1
	v_cmp_ne_u32_e64 s2, 1, v0
	s_mov_b32 s0, 0
; %bb.7:                                ; %v265
	s_getpc_b64 s[30:31]
.Lpost_getpc0:
	s_add_u32 s30, s30, (.LBB1_2-.Lpost_getpc0)&4294967295
	s_addc_u32 s31, s31, (.LBB1_2-.Lpost_getpc0)>>32
	s_setpc_b64 s[30:31]
	.p2align	6
.LBB1_1:                                ; %Flow1
                                        ;   in Loop: Header=BB1_2 Depth=1
	s_or_b32 exec_lo, exec_lo, s17
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
	s_and_b32 s3, exec_lo, s16
	s_or_b32 s0, s3, s0
	s_delay_alu instid0(SALU_CYCLE_1)
	s_and_not1_b32 exec_lo, exec_lo, s0
	s_cbranch_execnz .LBB1_2
; %bb.13:                               ; %Flow1
	s_getpc_b64 s[30:31]
.Lpost_getpc3:
	s_add_u32 s30, s30, (.LBB1_6-.Lpost_getpc3)&4294967295
	s_addc_u32 s31, s31, (.LBB1_6-.Lpost_getpc3)>>32
	s_setpc_b64 s[30:31]
.LBB1_2:                                ; %irr.guard
                                        ; =>This Inner Loop Header: Depth=1
	s_mov_b32 s3, -1
	s_and_saveexec_b32 s16, s2
	s_delay_alu instid0(SALU_CYCLE_1)
	s_xor_b32 s2, exec_lo, s16
; %bb.3:                                ; %v54
                                        ;   in Loop: Header=BB1_2 Depth=1
	s_or_not1_b32 s3, s1, exec_lo
; %bb.4:                                ; %Flow
                                        ;   in Loop: Header=BB1_2 Depth=1
	s_or_b32 exec_lo, exec_lo, s2
	s_mov_b32 s2, -1
	s_mov_b32 s16, -1
	s_and_saveexec_b32 s17, s3
	s_cbranch_execnz .LBB1_5
; %bb.11:                               ; %Flow
                                        ;   in Loop: Header=BB1_2 Depth=1
	s_getpc_b64 s[30:31]
.Lpost_getpc2:
	s_add_u32 s30, s30, (.LBB1_1-.Lpost_getpc2)&4294967295
	s_addc_u32 s31, s31, (.LBB1_1-.Lpost_getpc2)>>32
	s_setpc_b64 s[30:31]
.LBB1_5:                                ; %v53
                                        ;   in Loop: Header=BB1_2 Depth=1
	s_xor_b32 s16, exec_lo, -1
; %bb.9:                                ; %v53
                                        ;   in Loop: Header=BB1_2 Depth=1
	s_getpc_b64 s[30:31]
.Lpost_getpc1:
	s_add_u32 s30, s30, (.LBB1_1-.Lpost_getpc1)&4294967295
	s_addc_u32 s31, s31, (.LBB1_1-.Lpost_getpc1)>>32
	s_setpc_b64 s[30:31]
.LBB1_6:                                ; %v61
	s_or_b32 exec_lo, exec_lo, s0
	s_getpc_b64 s[0:1]
	s_add_u32 s0, s0, case5570_callee0@gotpcrel32@lo+4
	s_addc_u32 s1, s1, case5570_callee0@gotpcrel32@hi+12
	v_mov_b32_e32 v0, 0
	s_load_b64 s[0:1], s[0:1], 0x0
	s_waitcnt lgkmcnt(0)
	s_setpc_b64 s[0:1]
.Lfunc_end1:
	.size	case5570_main, .Lfunc_end1-case5570_main
                                        ; -- End function
	.set case5570_main.num_vgpr, max(1, case5570_callee0.num_vgpr)
	.set case5570_main.num_agpr, max(0, case5570_callee0.num_agpr)
	.set case5570_main.numbered_sgpr, max(32, case5570_callee0.numbered_sgpr)
	.set case5570_main.num_named_barrier, max(0, case5570_callee0.num_named_barrier)
	.set case5570_main.private_seg_size, 0+max(case5570_callee0.private_seg_size)
	.set case5570_main.uses_vcc, or(1, case5570_callee0.uses_vcc)
	.set case5570_main.uses_flat_scratch, or(0, case5570_callee0.uses_flat_scratch)
	.set case5570_main.has_dyn_sized_stack, or(0, case5570_callee0.has_dyn_sized_stack)
	.set case5570_main.has_recursion, or(1, case5570_callee0.has_recursion)
	.set case5570_main.has_indirect_call, or(0, case5570_callee0.has_indirect_call)
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 252
; TotalNumSgprs: 34
; NumVgprs: 1
; ScratchSize: 0
; MemoryBound: 0
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 1
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 32
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx1150
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
