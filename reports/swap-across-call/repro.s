	.amdgcn_target "amdgcn-amd-amdhsa-unknown-gfx1100"
	.amdhsa_code_object_version 6
	.text
	.globl	f                               ; -- Begin function f
	.p2align	7
	.type	f,@function
f:                                      ; @f
; %bb.0:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s0, s33
	s_mov_b32 s33, s32
	s_or_saveexec_b32 s1, -1
	scratch_store_b32 off, v41, s33 offset:4 ; 4-byte Folded Spill
	s_mov_b32 exec_lo, s1
	v_writelane_b32 v41, s0, 4
	s_add_i32 s32, s32, 16
	scratch_store_b32 off, v40, s33         ; 4-byte Folded Spill
	v_writelane_b32 v41, s34, 0
	v_writelane_b32 v41, s35, 1
	v_writelane_b32 v41, s30, 2
	v_writelane_b32 v41, s31, 3
	v_mov_b32_e32 v3, v0
	s_mov_b32 s34, s12
	s_mov_b32 s35, exec_lo
	v_cmpx_ne_u32_e32 0, v2
	s_cbranch_execz .LBB0_2
; %bb.1:                                ; %again
	s_getpc_b64 s[0:1]
	s_add_u32 s0, s0, f@gotpcrel32@lo+4
	s_addc_u32 s1, s1, f@gotpcrel32@hi+12
	v_mov_b32_e32 v0, v1
	s_load_b64 s[0:1], s[0:1], 0x0
	v_mov_b32_e32 v40, v1
	v_swap_b32 v1, v3
	v_add_nc_u32_e32 v2, -1, v2
	s_mov_b32 s12, s34
	s_waitcnt lgkmcnt(0)
	s_swappc_b64 s[30:31], s[0:1]
.LBB0_2:                                ; %done
	s_or_b32 exec_lo, exec_lo, s35
	scratch_load_b32 v40, off, s33          ; 4-byte Folded Reload
	v_readlane_b32 s30, v41, 2
	v_xor_b32_e32 v0, s34, v3
	v_readlane_b32 s31, v41, 3
	v_readlane_b32 s35, v41, 1
	v_readlane_b32 s34, v41, 0
	s_mov_b32 s32, s33
	v_readlane_b32 s0, v41, 4
	s_or_saveexec_b32 s1, -1
	scratch_load_b32 v41, off, s33 offset:4 ; 4-byte Folded Reload
	s_mov_b32 exec_lo, s1
	s_mov_b32 s33, s0
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        ; -- End function
	.set .Lf.num_vgpr, 42
	.set .Lf.num_agpr, 0
	.set .Lf.numbered_sgpr, 36
	.set .Lf.num_named_barrier, 0
	.set .Lf.private_seg_size, 16
	.set .Lf.uses_vcc, 1
	.set .Lf.uses_flat_scratch, 0
	.set .Lf.has_dyn_sized_stack, 0
	.set .Lf.has_recursion, 1
	.set .Lf.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 244
; TotalNumSgprs: 38
; NumVgprs: 42
; ScratchSize: 16
; MemoryBound: 0
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 42
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 36
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa-unknown-gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
