	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.globl	f                               ; -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      ; @f
; %bb.0:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s6, s33
	s_mov_b32 s33, s32
	s_addk_i32 s32, 0x1010
lanefuzz.marker.0:
	s_nop 0
	s_cbranch_scc0 .LBB0_1
; %bb.3:
	s_not_b64 exec, exec
	scratch_store_b32 off, v0, s33
	v_writelane_b32 v0, s0, 0
	v_writelane_b32 v0, s1, 1
	s_getpc_b64 s[0:1]
.Lpost_getpc0:
	s_waitcnt_depctr depctr_sa_sdst(0)
	s_add_u32 s0, s0, (.LBB0_4-.Lpost_getpc0)&4294967295
	s_addc_u32 s1, s1, (.LBB0_4-.Lpost_getpc0)>>32
	s_waitcnt_depctr depctr_sa_sdst(0)
	s_setpc_b64 s[0:1]
.LBB0_1:
	s_not_b64 exec, exec
	scratch_store_b32 off, v0, s33
	v_writelane_b32 v0, s8, 0
	s_add_i32 s7, s33, 0x1000
	scratch_store_b32 off, v0, s7           ; 4-byte Folded Spill
	s_not_b64 exec, exec
	s_add_i32 s7, s33, 0x1000
	scratch_store_b32 off, v0, s7           ; 4-byte Folded Spill
	s_not_b64 exec, exec
	scratch_load_b32 v0, off, s33
	s_waitcnt vmcnt(0)
	s_not_b64 exec, exec
	s_branch .LBB0_2
.LBB0_4:
	v_readlane_b32 s0, v0, 0
	v_readlane_b32 s1, v0, 1
	scratch_load_b32 v0, off, s33
	s_not_b64 exec, exec
.LBB0_2:
	s_mov_b32 s32, s33
	s_mov_b32 s33, s6
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        ; -- End function
	.set f.num_vgpr, 1
	.set f.num_agpr, 0
	.set f.numbered_sgpr, 100
	.set f.num_named_barrier, 0
	.set f.private_seg_size, 4112
	.set f.uses_vcc, 1
	.set f.uses_flat_scratch, 0
	.set f.has_dyn_sized_stack, 0
	.set f.has_recursion, 0
	.set f.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 204
; TotalNumSgprs: 102
; NumVgprs: 1
; ScratchSize: 4112
; MemoryBound: 0
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 1
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 100
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
