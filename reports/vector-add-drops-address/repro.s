	.amdgcn_target "amdgcn-amd-amdhsa--gfx904"
	.amdhsa_code_object_version 6
	.text
	.globl	case1220_main                   ; -- Begin function case1220_main
	.p2align	2
	.type	case1220_main,@function
case1220_main:                          ; @case1220_main
; %bb.0:                                ; %v199
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_mov_b32_e32 v0, s16
	buffer_store_dword v0, off, s[0:3], s32 offset:20
	s_waitcnt vmcnt(0)
	v_mov_b32_e32 v0, 0
	v_lshrrev_b32_e64 v1, 6, s32
	buffer_store_dword v0, off, s[0:3], s32
	s_waitcnt vmcnt(0)
	buffer_load_dword v1, off, s[0:3], s32 glc
	s_waitcnt vmcnt(0)
                                        ; kill: killed $vgpr1
	buffer_load_dword v0, v1, s[0:3], 0 offen offset:16 glc
	s_waitcnt vmcnt(0)
	buffer_load_dword v0, v1, s[0:3], 0 offen offset:20 glc
	s_waitcnt vmcnt(0)
	buffer_load_dword v2, v1, s[0:3], 0 offen offset:24 glc
	s_waitcnt vmcnt(0)
	buffer_load_dword v2, v1, s[0:3], 0 offen offset:28 glc
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	case1220_main, .Lfunc_end0-case1220_main
                                        ; -- End function
	.set case1220_main.num_vgpr, 3
	.set case1220_main.num_agpr, 0
	.set case1220_main.numbered_sgpr, 33
	.set case1220_main.num_named_barrier, 0
	.set case1220_main.private_seg_size, 36
	.set case1220_main.uses_vcc, 0
	.set case1220_main.uses_flat_scratch, 0
	.set case1220_main.has_dyn_sized_stack, 0
	.set case1220_main.has_recursion, 0
	.set case1220_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 108
; TotalNumSgprs: 37
; NumVgprs: 3
; ScratchSize: 36
; MemoryBound: 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 3
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 33
	.set amdgpu.max_num_named_barrier, 0
	.section	.AMDGPU.csdata,"",@progbits
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx904
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
