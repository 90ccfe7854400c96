	.amdgcn_target "amdgcn-amd-amdpal--gfx900"
	.text
	.globl	callee                          ; -- Begin function callee
	.p2align	2
	.type	callee,@function
callee:                                 ; @callee
; %bb.0:                                ; %n.0
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_xor_saveexec_b64 s[34:35], -1
	buffer_store_dword v1, off, s[0:3], s32 ; 4-byte Folded Spill
	s_mov_b64 exec, s[34:35]
	v_writelane_b32 v1, s4, 0
	s_mul_i32 s4, s4, s4
	v_mov_b32_e32 v0, s4
	v_readlane_b32 s4, v1, 0
	s_xor_saveexec_b64 s[34:35], -1
	buffer_load_dword v1, off, s[0:3], s32  ; 4-byte Folded Reload
	s_mov_b64 exec, s[34:35]
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	callee, .Lfunc_end0-callee
                                        ; -- End function
	.set callee.num_vgpr, 2
	.set callee.num_agpr, 0
	.set callee.numbered_sgpr, 36
	.set callee.num_named_barrier, 0
	.set callee.private_seg_size, 8
	.set callee.uses_vcc, 0
	.set callee.uses_flat_scratch, 0
	.set callee.has_dyn_sized_stack, 0
	.set callee.has_recursion, 0
	.set callee.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 68
; TotalNumSgprs: 40
; NumVgprs: 2
; ScratchSize: 8
; MemoryBound: 0
	.text
	.globl	f                               ; -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      ; @f
; %bb.0:                                ; %n.0
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s38, s33
	s_add_i32 s33, s32, 0xfc0
	s_and_b32 s33, s33, 0xfffff000
	s_xor_saveexec_b64 s[36:37], -1
	buffer_store_dword v2, off, s[0:3], s33 offset:4 ; 4-byte Folded Spill
	s_mov_b64 exec, s[36:37]
	s_lshl2_add_u32 s35, s4, 15
	s_mov_b32 s39, s34
	s_mov_b32 s34, s32
	s_addk_i32 s32, 0x2000
	s_and_b32 s35, s35, -16
	v_writelane_b32 v2, s4, 0
	s_lshl_b32 s35, s35, 6
	s_mov_b32 s36, s32
	v_writelane_b32 v2, s30, 1
	s_add_i32 s32, s36, s35
	buffer_store_dword v0, off, s[0:3], s33
	s_waitcnt vmcnt(0)
	buffer_store_dword v0, off, s[0:3], s36
	s_waitcnt vmcnt(0)
	s_mov_b32 s37, callee@abs32@hi
	s_mov_b32 s36, callee@abs32@lo
	v_writelane_b32 v2, s31, 2
	s_swappc_b64 s[30:31], s[36:37]
	v_readlane_b32 s31, v2, 2
	v_readlane_b32 s30, v2, 1
	v_readlane_b32 s4, v2, 0
	s_mov_b32 s32, s34
	s_mov_b32 s34, s39
	s_xor_saveexec_b64 s[36:37], -1
	buffer_load_dword v2, off, s[0:3], s33 offset:4 ; 4-byte Folded Reload
	s_mov_b64 exec, s[36:37]
	s_mov_b32 s33, s38
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end1:
	.size	f, .Lfunc_end1-f
                                        ; -- End function
	.set f.num_vgpr, max(3, callee.num_vgpr)
	.set f.num_agpr, max(0, callee.num_agpr)
	.set f.numbered_sgpr, max(40, callee.numbered_sgpr)
	.set f.num_named_barrier, max(0, callee.num_named_barrier)
	.set f.private_seg_size, 128+max(callee.private_seg_size)
	.set f.uses_vcc, or(0, callee.uses_vcc)
	.set f.uses_flat_scratch, or(0, callee.uses_flat_scratch)
	.set f.has_dyn_sized_stack, or(1, callee.has_dyn_sized_stack)
	.set f.has_recursion, or(1, callee.has_recursion)
	.set f.has_indirect_call, or(0, callee.has_indirect_call)
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 200
; TotalNumSgprs: 44
; NumVgprs: 3
; ScratchSize: 136
; MemoryBound: 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 3
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 40
	.set amdgpu.max_num_named_barrier, 0
	.section	.AMDGPU.csdata,"",@progbits
	.section	".note.GNU-stack","",@progbits
	.amd_amdgpu_isa "amdgcn-amd-amdpal--gfx900"
	.amdgpu_pal_metadata
---
amdpal.pipelines:
  - .registers:
      '0x2e12 (COMPUTE_PGM_RSRC1)': 0xaf0140
      '0x2e13 (COMPUTE_PGM_RSRC2)': 0x1
    .shader_functions:
      callee:
        .backend_stack_size: 0x8
        .lds_size:       0
        .sgpr_count:     0x28
        .stack_frame_size_in_bytes: 0x8
        .vgpr_count:     0x2
      f:
        .backend_stack_size: 0x40
        .lds_size:       0
        .sgpr_count:     0x2c
        .stack_frame_size_in_bytes: 0x40
        .vgpr_count:     0x3
...
	.end_amdgpu_pal_metadata
