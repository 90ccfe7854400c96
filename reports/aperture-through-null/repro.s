	.amdgcn_target "amdgcn-amd-amdhsa--gfx803"
	.amdhsa_code_object_version 6
	.text
	.globl	case2345_main                   ; -- Begin function case2345_main
	.p2align	2
	.type	case2345_main,@function
case2345_main:                          ; @case2345_main
; %bb.0:                                ; %v163
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b64 s[4:5], 0xc0
	s_load_dword s4, s[4:5], 0x0
	buffer_store_byte v0, off, s[0:3], s32
	s_waitcnt vmcnt(0)
	v_lshrrev_b32_e64 v0, 6, s32
	s_waitcnt lgkmcnt(0)
	v_mov_b32_e32 v1, s4
	flat_load_dword v0, v[0:1] glc
	s_waitcnt vmcnt(0) lgkmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	case2345_main, .Lfunc_end0-case2345_main
                                        ; -- End function
	.set case2345_main.num_vgpr, 2
	.set case2345_main.num_agpr, 0
	.set case2345_main.numbered_sgpr, 33
	.set case2345_main.num_named_barrier, 0
	.set case2345_main.private_seg_size, 272
	.set case2345_main.uses_vcc, 0
	.set case2345_main.uses_flat_scratch, 0
	.set case2345_main.has_dyn_sized_stack, 0
	.set case2345_main.has_recursion, 0
	.set case2345_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 64
; TotalNumSgprs: 33
; NumVgprs: 2
; ScratchSize: 272
; MemoryBound: 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 2
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 33
	.set amdgpu.max_num_named_barrier, 0
	.section	.AMDGPU.csdata,"",@progbits
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx803
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
