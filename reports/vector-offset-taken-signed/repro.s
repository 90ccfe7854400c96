	.amdgcn_target "amdgcn-amd-amdhsa--gfx1250"
	.amdhsa_code_object_version 6
	.text
	.globl	case2422_main                   ; -- Begin function case2422_main
	.p2align	2
	.type	case2422_main,@function
case2422_main:                          ; @case2422_main
; %bb.0:                                ; %v108
	s_wait_loadcnt_dscnt 0x0
	s_wait_kmcnt 0x0
	global_load_b96 v[0:2], v0, s[2:3]
	v_mov_b32_e32 v3, 0
	s_wait_loadcnt 0x0
	global_store_b96 v3, v[0:2], s[0:1]
	s_wait_xcnt 0x0
	v_mov_b32_e32 v0, s16
	s_set_pc_i64 s[30:31]
.Lfunc_end0:
	.size	case2422_main, .Lfunc_end0-case2422_main
                                        ; -- End function
	.set case2422_main.num_vgpr, 4
	.set case2422_main.num_agpr, 0
	.set case2422_main.numbered_sgpr, 32
	.set case2422_main.num_named_barrier, 0
	.set case2422_main.private_seg_size, 0
	.set case2422_main.uses_vcc, 0
	.set case2422_main.uses_flat_scratch, 0
	.set case2422_main.has_dyn_sized_stack, 0
	.set case2422_main.has_recursion, 0
	.set case2422_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 52
; TotalNumSgprs: 32
; NumVgprs: 4
; ScratchSize: 0
; MemoryBound: 1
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
amdhsa.target:   amdgcn-amd-amdhsa--gfx1250
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
