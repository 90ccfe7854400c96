	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.amdhsa_code_object_version 6
	.text
	.p2align	2                               ; -- Begin function triple
	.type	triple,@function
triple:                                 ; @triple
; %bb.0:                                ; %n.0
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	triple, .Lfunc_end0-triple
                                        ; -- End function
	.set .Ltriple.num_vgpr, 1
	.set .Ltriple.num_agpr, 0
	.set .Ltriple.numbered_sgpr, 32
	.set .Ltriple.num_named_barrier, 0
	.set .Ltriple.private_seg_size, 0
	.set .Ltriple.uses_vcc, 0
	.set .Ltriple.uses_flat_scratch, 0
	.set .Ltriple.has_dyn_sized_stack, 0
	.set .Ltriple.has_recursion, 0
	.set .Ltriple.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 8
; TotalNumSgprs: 36
; NumVgprs: 1
; ScratchSize: 0
; MemoryBound: 0
	.text
	.globl	f                               ; -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      ; @f
; %bb.0:                                ; %n.0
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s17, s33
	s_mov_b32 s33, s32
	s_xor_saveexec_b64 s[18:19], -1
	buffer_store_dword v1, off, s[0:3], s33 ; 4-byte Folded Spill
	buffer_store_dword v2, off, s[0:3], s33 offset:4 ; 4-byte Folded Spill
	s_mov_b64 exec, s[18:19]
	v_writelane_b32 v2, s30, 0
	s_addk_i32 s32, 0x400
	v_writelane_b32 v2, s31, 1
	s_or_saveexec_b64 s[18:19], -1
	v_mov_b32_e32 v1, v31
	s_getpc_b64 s[20:21]
	s_add_u32 s20, s20, triple@rel32@lo+4
	s_addc_u32 s21, s21, triple@rel32@hi+12
	v_mov_b32_e32 v31, v1
	v_mov_b32_e32 v0, s16
	s_swappc_b64 s[30:31], s[20:21]
	v_mov_b32_e32 v1, v0
	s_mov_b64 exec, s[18:19]
	v_mov_b32_e32 v0, v1
	v_readlane_b32 s31, v2, 1
	v_readlane_b32 s30, v2, 0
	s_mov_b32 s32, s33
	s_xor_saveexec_b64 s[4:5], -1
	buffer_load_dword v1, off, s[0:3], s33  ; 4-byte Folded Reload
	buffer_load_dword v2, off, s[0:3], s33 offset:4 ; 4-byte Folded Reload
	s_mov_b64 exec, s[4:5]
	s_mov_b32 s33, s17
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end1:
	.size	f, .Lfunc_end1-f
                                        ; -- End function
	.set f.num_vgpr, max(32, .Ltriple.num_vgpr)
	.set f.num_agpr, max(0, .Ltriple.num_agpr)
	.set f.numbered_sgpr, max(34, .Ltriple.numbered_sgpr)
	.set f.num_named_barrier, max(0, .Ltriple.num_named_barrier)
	.set f.private_seg_size, 16+max(.Ltriple.private_seg_size)
	.set f.uses_vcc, or(0, .Ltriple.uses_vcc)
	.set f.uses_flat_scratch, or(0, .Ltriple.uses_flat_scratch)
	.set f.has_dyn_sized_stack, or(0, .Ltriple.has_dyn_sized_stack)
	.set f.has_recursion, or(1, .Ltriple.has_recursion)
	.set f.has_indirect_call, or(0, .Ltriple.has_indirect_call)
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 164
; TotalNumSgprs: 38
; NumVgprs: 32
; ScratchSize: 16
; MemoryBound: 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 32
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
