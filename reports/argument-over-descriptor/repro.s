	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.amdhsa_code_object_version 6
	.text
	.globl	callee                          ; -- Begin function callee
	.p2align	2
	.type	callee,@function
callee:                                 ; @callee
; %bb.0:                                ; %n.0
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_mov_b32_e32 v0, 7
	buffer_store_dword v0, off, s[0:3], s32
	s_waitcnt vmcnt(0)
	v_mov_b32_e32 v0, 0
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	callee, .Lfunc_end0-callee
                                        ; -- End function
	.set callee.num_vgpr, 1
	.set callee.num_agpr, 0
	.set callee.numbered_sgpr, 33
	.set callee.num_named_barrier, 0
	.set callee.private_seg_size, 8
	.set callee.uses_vcc, 0
	.set callee.uses_flat_scratch, 0
	.set callee.has_dyn_sized_stack, 0
	.set callee.has_recursion, 0
	.set callee.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 28
; TotalNumSgprs: 37
; NumVgprs: 1
; ScratchSize: 8
; MemoryBound: 0
	.text
	.globl	f                               ; -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      ; @f
; %bb.0:                                ; %n.0
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s18, s33
	s_mov_b32 s33, s32
	s_xor_saveexec_b64 s[16:17], -1
	buffer_store_dword v1, off, s[0:3], s33 ; 4-byte Folded Spill
	s_mov_b64 exec, s[16:17]
	s_addk_i32 s32, 0x400
	s_getpc_b64 s[16:17]
	s_add_u32 s16, s16, callee@gotpcrel32@lo+4
	s_addc_u32 s17, s17, callee@gotpcrel32@hi+12
	s_load_dwordx2 s[16:17], s[16:17], 0x0
	v_writelane_b32 v1, s30, 0
	s_movk_i32 s0, 0x4d2
	v_writelane_b32 v1, s31, 1
	s_waitcnt lgkmcnt(0)
	s_swappc_b64 s[30:31], s[16:17]
	v_readlane_b32 s31, v1, 1
	v_readlane_b32 s30, v1, 0
	s_mov_b32 s32, s33
	s_xor_saveexec_b64 s[4:5], -1
	buffer_load_dword v1, off, s[0:3], s33  ; 4-byte Folded Reload
	s_mov_b64 exec, s[4:5]
	s_mov_b32 s33, s18
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end1:
	.size	f, .Lfunc_end1-f
                                        ; -- End function
	.set f.num_vgpr, max(2, callee.num_vgpr)
	.set f.num_agpr, max(0, callee.num_agpr)
	.set f.numbered_sgpr, max(34, callee.numbered_sgpr)
	.set f.num_named_barrier, max(0, callee.num_named_barrier)
	.set f.private_seg_size, 16+max(callee.private_seg_size)
	.set f.uses_vcc, or(0, callee.uses_vcc)
	.set f.uses_flat_scratch, or(0, callee.uses_flat_scratch)
	.set f.has_dyn_sized_stack, or(0, callee.has_dyn_sized_stack)
	.set f.has_recursion, or(1, callee.has_recursion)
	.set f.has_indirect_call, or(0, callee.has_indirect_call)
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 136
; TotalNumSgprs: 38
; NumVgprs: 2
; ScratchSize: 24
; MemoryBound: 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 2
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 34
	.set amdgpu.max_num_named_barrier, 0
	.section	.AMDGPU.csdata,"",@progbits
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx900
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
