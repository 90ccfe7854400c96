	.amdgcn_target "amdgcn-amd-amdhsa-unknown-gfx1011"
	.amdhsa_code_object_version 6
	.text
	.globl	case1628_main                   ; -- Begin function case1628_main
	.p2align	6
	.type	case1628_main,@function
case1628_main:                          ; @case1628_main
; %bb.0:                                ; %v56
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s4, 0xffffff
	v_and_b32_e64 v1, v1, s4
	v_and_b32_e64 v0, v0, s4
	v_cvt_f32_u32_e64 v1, v1
	v_cvt_f32_u32_e64 v2, v0
	v_rcp_f32_e64 v0, v2
	v_mul_f32_e64 v0, v1, v0
	v_trunc_f32_e64 v0, v0
	v_mad_f32 v1, -v0, v2, v1
	v_cmp_ge_f32_e64 s[6:7], |v1|, |v2|
	s_mov_b32 s8, 1
	s_mov_b32 s5, 0
	v_mov_b32_e32 v1, s8
	v_cndmask_b32_e64 v1, s5, v1, s[6:7]
	v_cvt_u32_f32_e64 v0, v0
	v_add_nc_u32_e64 v0, v0, v1
	v_and_b32_e64 v0, v0, s4
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	case1628_main, .Lfunc_end0-case1628_main
                                        ; -- End function
	.set .Lcase1628_main.num_vgpr, 3
	.set .Lcase1628_main.num_agpr, 0
	.set .Lcase1628_main.numbered_sgpr, 32
	.set .Lcase1628_main.num_named_barrier, 0
	.set .Lcase1628_main.private_seg_size, 0
	.set .Lcase1628_main.uses_vcc, 0
	.set .Lcase1628_main.uses_flat_scratch, 0
	.set .Lcase1628_main.has_dyn_sized_stack, 0
	.set .Lcase1628_main.has_recursion, 0
	.set .Lcase1628_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 132
; TotalNumSgprs: 32
; NumVgprs: 3
; ScratchSize: 0
; MemoryBound: 0
	.text
	.p2alignl 6, 3214868480
	.fill 48, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 3
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 32
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa-unknown-gfx1011
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
