	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.globl	pick                            ; -- Begin function pick
	.p2align	2
	.type	pick,@function
pick:                                   ; @pick
; %bb.0:                                ; %n.0
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_or_b32 s0, s0, 2.0
	s_delay_alu instid0(SALU_CYCLE_1)
	s_cmp_eq_u32 s0, 1
	s_cselect_b32 s1, 11, 10
	s_cmp_lg_u32 s0, 2
	s_cselect_b32 s1, s1, 12
	s_cmp_lg_u32 s0, 3
	s_cselect_b32 s0, s1, 13
	s_delay_alu instid0(SALU_CYCLE_1)
	v_mov_b32_e32 v0, s0
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	pick, .Lfunc_end0-pick
                                        ; -- End function
	.set pick.num_vgpr, 1
	.set pick.num_agpr, 0
	.set pick.numbered_sgpr, 32
	.set pick.num_named_barrier, 0
	.set pick.private_seg_size, 0
	.set pick.uses_vcc, 0
	.set pick.uses_flat_scratch, 0
	.set pick.has_dyn_sized_stack, 0
	.set pick.has_recursion, 0
	.set pick.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 48
; TotalNumSgprs: 32
; NumVgprs: 1
; ScratchSize: 0
; MemoryBound: 0
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 1
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 32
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
