	.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"
	.amdhsa_code_object_version 6
	.text
	.globl	case4928_main                   ; -- Begin function case4928_main
	.p2align	2
	.type	case4928_main,@function
case4928_main:                          ; @case4928_main
; %bb.0:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
lanefuzz.marker.0:
	s_nop 0
lanefuzz.marker.1:
	s_nop 0
lanefuzz.marker.2:
	s_nop 0
                                        ; implicit-def: $vgpr0_vgpr1_vgpr2_vgpr3
	v_sub_u32_e32 v6, v5, v6
	v_mov_b32_e32 v2, v0
lanefuzz.marker.3:
	s_nop 0
	v_accvgpr_write_b32 a2, v2
lanefuzz.marker.4:
	s_nop 0
lanefuzz.marker.5:
	s_nop 0
lanefuzz.marker.6:
	s_nop 0
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	case4928_main, .Lfunc_end0-case4928_main
                                        ; -- End function
	.set case4928_main.num_vgpr, 8
	.set case4928_main.num_agpr, 3
	.set case4928_main.numbered_sgpr, 32
	.set case4928_main.num_named_barrier, 0
	.set case4928_main.private_seg_size, 0
	.set case4928_main.uses_vcc, 0
	.set case4928_main.uses_flat_scratch, 0
	.set case4928_main.has_dyn_sized_stack, 0
	.set case4928_main.has_recursion, 0
	.set case4928_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 52
; TotalNumSgprs: 36
; NumVgprs: 8
; NumAgprs: 3
; TotalNumVgprs: 11
; ScratchSize: 0
; MemoryBound: 0
	.text
	.p2alignl 6, 3212836864
	.fill 256, 4, 3212836864
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 8
	.set amdgpu.max_num_agpr, 3
	.set amdgpu.max_num_sgpr, 32
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx90a
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
