	.amdgcn_target "amdgcn-amd-amdhsa--gfx1150"
	.amdhsa_code_object_version 6
	.text
	.globl	case807_main                    ; -- Begin function case807_main
	.p2align	2
	.type	case807_main,@function
case807_main:                           ; @case807_main
; %bb.0:                                ; %v337
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s0, s1
	v_mov_b32_e32 v0, 0xffff
	s_bfe_i64 s[0:1], s[0:1], 0x2c0000
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_cmp_gt_i64_e64 s[2:3], 0xffff, s[0:1]
	v_cndmask_b32_e64 v0, v0, s0, s[2:3]
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	case807_main, .Lfunc_end0-case807_main
                                        ; -- End function
	.set case807_main.num_vgpr, 1
	.set case807_main.num_agpr, 0
	.set case807_main.numbered_sgpr, 32
	.set case807_main.num_named_barrier, 0
	.set case807_main.private_seg_size, 0
	.set case807_main.uses_vcc, 0
	.set case807_main.uses_flat_scratch, 0
	.set case807_main.has_dyn_sized_stack, 0
	.set case807_main.has_recursion, 0
	.set case807_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 52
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
amdhsa.target:   amdgcn-amd-amdhsa--gfx1150
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
