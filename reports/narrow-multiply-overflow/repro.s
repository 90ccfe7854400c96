	.amdgcn_target "amdgcn-amd-amdhsa-unknown-gfx12-generic"
	.amdhsa_code_object_version 6
	.text
	.globl	case4555_main                   ; -- Begin function case4555_main
	.p2align	7
	.type	case4555_main,@function
case4555_main:                          ; @case4555_main
; %bb.0:                                ; %v197
	s_wait_loadcnt_dscnt 0x0
	s_wait_expcnt 0x0
	s_wait_samplecnt 0x0
	s_wait_bvhcnt 0x0
	s_wait_kmcnt 0x0
	v_and_b32_e64 v0, 1, v0
	v_cmp_eq_u32_e64 s0, v0, 1
	v_mov_b16_e64 v0.h, -1
	v_mov_b16_e64 v0.l, 0
	s_wait_alu depctr_va_sdst(0)
	v_cndmask_b16 v1.l, v0.l, v0.h, s0
	v_mad_co_i64_i32 v[1:2], s0, v0, v1, 0
	v_mov_b32_e32 v3, v1
	v_mov_b16_e64 v0.l, 15
	v_mov_b16_e32 v0.h, v3.l
	v_ashrrev_i16 v0.h, v0.l, v0.h
	v_mov_b32_e32 v1, v2
	v_mov_b16_e32 v0.l, v1.l
	v_cmp_ne_u16_e64 s0, v0.l, v0.h
	s_wait_alu depctr_va_sdst(0)
	v_cndmask_b32_e64 v0, 0, -1, s0
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	case4555_main, .Lfunc_end0-case4555_main
                                        ; -- End function
	.set .Lcase4555_main.num_vgpr, 4
	.set .Lcase4555_main.num_agpr, 0
	.set .Lcase4555_main.numbered_sgpr, 32
	.set .Lcase4555_main.num_named_barrier, 0
	.set .Lcase4555_main.private_seg_size, 0
	.set .Lcase4555_main.uses_vcc, 0
	.set .Lcase4555_main.uses_flat_scratch, 0
	.set .Lcase4555_main.has_dyn_sized_stack, 0
	.set .Lcase4555_main.has_recursion, 0
	.set .Lcase4555_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 128
; TotalNumSgprs: 32
; NumVgprs: 4
; ScratchSize: 0
; MemoryBound: 0
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 4
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 32
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa-unknown-gfx12-generic
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
