	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.p2align	2                               ; -- Begin function case1019_callee0
	.type	case1019_callee0,@function
case1019_callee0:                       ; @case1019_callee0
; %bb.0:                                ; %v28
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_cmp_lt_u32_e32 vcc, 64, v1
	v_mov_b16_e32 v0.h, 0
	v_cndmask_b16 v0.l, 0xffef, 0, vcc
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	case1019_callee0, .Lfunc_end0-case1019_callee0
                                        ; -- End function
	.set .Lcase1019_callee0.num_vgpr, 2
	.set .Lcase1019_callee0.num_agpr, 0
	.set .Lcase1019_callee0.numbered_sgpr, 32
	.set .Lcase1019_callee0.num_named_barrier, 0
	.set .Lcase1019_callee0.private_seg_size, 0
	.set .Lcase1019_callee0.uses_vcc, 1
	.set .Lcase1019_callee0.uses_flat_scratch, 0
	.set .Lcase1019_callee0.has_dyn_sized_stack, 0
	.set .Lcase1019_callee0.has_recursion, 0
	.set .Lcase1019_callee0.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 28
; TotalNumSgprs: 34
; NumVgprs: 2
; ScratchSize: 0
; MemoryBound: 0
	.text
	.globl	case1019_main                   ; -- Begin function case1019_main
	.p2align	2
	.type	case1019_main,@function
case1019_main:                          ; @case1019_main
; %bb.0:                                ; %v217
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s1, s33
	s_mov_b32 s33, s32
	s_xor_saveexec_b64 s[2:3], -1
	scratch_store_b32 off, v7, s33 offset:16 ; 4-byte Folded Spill
	s_mov_b64 exec, s[2:3]
	v_writelane_b32 v7, s30, 0
	v_mov_b32_e32 v5, v2
	v_mov_b32_e32 v6, v1
	v_mov_b32_e32 v0, s0
	v_mov_b32_e32 v1, v2
	v_mov_b32_e32 v2, s0
	v_mov_b32_e32 v3, s0
	v_mov_b32_e32 v4, s33
	s_add_i32 s32, s32, 32
	s_getpc_b64 s[2:3]
	s_add_u32 s2, s2, case1019_callee0@rel32@lo+4
	s_addc_u32 s3, s3, case1019_callee0@rel32@hi+12
	v_writelane_b32 v7, s31, 1
	s_swappc_b64 s[30:31], s[2:3]
	v_cmp_ne_u32_e32 vcc, 0, v5
	s_delay_alu instid0(VALU_DEP_2)
	v_readlane_b32 s31, v7, 1
	v_readlane_b32 s30, v7, 0
	s_mov_b32 s32, s33
	v_cndmask_b32_e32 v0, 0, v6, vcc
	s_xor_saveexec_b64 s[2:3], -1
	scratch_load_b32 v7, off, s33 offset:16 ; 4-byte Folded Reload
	s_mov_b64 exec, s[2:3]
	s_mov_b32 s33, s1
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end1:
	.size	case1019_main, .Lfunc_end1-case1019_main
                                        ; -- End function
	.set case1019_main.num_vgpr, max(8, .Lcase1019_callee0.num_vgpr)
	.set case1019_main.num_agpr, max(0, .Lcase1019_callee0.num_agpr)
	.set case1019_main.numbered_sgpr, max(34, .Lcase1019_callee0.numbered_sgpr)
	.set case1019_main.num_named_barrier, max(0, .Lcase1019_callee0.num_named_barrier)
	.set case1019_main.private_seg_size, 32+max(.Lcase1019_callee0.private_seg_size)
	.set case1019_main.uses_vcc, or(1, .Lcase1019_callee0.uses_vcc)
	.set case1019_main.uses_flat_scratch, or(0, .Lcase1019_callee0.uses_flat_scratch)
	.set case1019_main.has_dyn_sized_stack, or(0, .Lcase1019_callee0.has_dyn_sized_stack)
	.set case1019_main.has_recursion, or(1, .Lcase1019_callee0.has_recursion)
	.set case1019_main.has_indirect_call, or(0, .Lcase1019_callee0.has_indirect_call)
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 160
; TotalNumSgprs: 36
; NumVgprs: 8
; ScratchSize: 32
; MemoryBound: 0
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 8
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 34
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
