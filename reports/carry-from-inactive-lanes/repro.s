	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
	.amdhsa_code_object_version 6
	.text
	.globl	case4099_main                   ; -- Begin function case4099_main
	.p2align	2
	.type	case4099_main,@function
case4099_main:                          ; @case4099_main
; %bb.0:                                ; %v237
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s5, s2
	s_mov_b32 s4, s1
	s_cmp_eq_u32 s0, 0
	s_cselect_b64 s[0:1], -1, 0
	v_cmp_lt_i64_e64 s[4:5], s[4:5], 1
	s_xor_b64 s[0:1], s[0:1], s[4:5]
	s_addc_u32 s0, s3, 0
	v_mov_b32_e32 v0, s0
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	case4099_main, .Lfunc_end0-case4099_main
                                        ; -- End function
	.set case4099_main.num_vgpr, 1
	.set case4099_main.num_agpr, 0
	.set case4099_main.numbered_sgpr, 32
	.set case4099_main.num_named_barrier, 0
	.set case4099_main.private_seg_size, 0
	.set case4099_main.uses_vcc, 0
	.set case4099_main.uses_flat_scratch, 0
	.set case4099_main.has_dyn_sized_stack, 0
	.set case4099_main.has_recursion, 0
	.set case4099_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 44
; TotalNumSgprs: 38
; NumVgprs: 1
; NumAgprs: 0
; TotalNumVgprs: 1
; ScratchSize: 0
; MemoryBound: 0
	.text
	.p2alignl 6, 3212836864
	.fill 256, 4, 3212836864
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
amdhsa.target:   amdgcn-amd-amdhsa--gfx942
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
