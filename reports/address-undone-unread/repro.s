	.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
	.amdhsa_code_object_version 6
	.text
	.globl	f                               ; -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      ; @f
; %bb.0:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_not_b64 exec, exec
	buffer_store_dword v0, off, s[0:3], s32 offset:8
	v_writelane_b32 v0, s4, 0
	buffer_store_dword v0, off, s[0:3], s32 offset:8
	s_not_b64 exec, exec
	buffer_store_dword v0, off, s[0:3], s32 offset:8
	s_not_b64 exec, exec
	buffer_load_dword v0, off, s[0:3], s32 offset:8
	s_waitcnt vmcnt(0)
	s_not_b64 exec, exec
	s_lshr_b32 s32, s32, 6
	s_add_i32 s32, s32, 4
	s_add_i32 s32, s32, -4
	s_lshl_b32 s32, s32, 6
	s_max_u32 s13, s32, s7
	s_not_b64 exec, exec
	buffer_store_dword v1, off, s[0:3], s32 offset:8
	buffer_load_dword v1, off, s[0:3], s32 offset:8
	s_not_b64 exec, exec
	buffer_load_dword v1, off, s[0:3], s32 offset:8
	s_not_b64 exec, exec
	s_waitcnt vmcnt(0)
	v_readlane_b32 s4, v1, 0
	buffer_load_dword v1, off, s[0:3], s32 offset:8
	s_waitcnt vmcnt(0)
	s_not_b64 exec, exec
lanefuzz.marker.0:
	s_nop 0
.LBB0_1:                                ; =>This Inner Loop Header: Depth=1
lanefuzz.marker.1:
	s_nop 0
	s_cbranch_scc1 .LBB0_1
; %bb.2:
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        ; -- End function
	.set f.num_vgpr, 2
	.set f.num_agpr, 0
	.set f.numbered_sgpr, 100
	.set f.num_named_barrier, 0
	.set f.private_seg_size, 12
	.set f.uses_vcc, 1
	.set f.uses_flat_scratch, 0
	.set f.has_dyn_sized_stack, 0
	.set f.has_recursion, 0
	.set f.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 164
; TotalNumSgprs: 104
; NumVgprs: 2
; ScratchSize: 12
; MemoryBound: 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 2
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 100
	.set amdgpu.max_num_named_barrier, 0
	.section	.AMDGPU.csdata,"",@progbits
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx906
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
