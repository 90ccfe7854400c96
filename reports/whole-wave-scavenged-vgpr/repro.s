	.amdgcn_target "amdgcn-amd-amdhsa--gfx1250"
	.amdhsa_code_object_version 6
	.text
	.globl	case4213_main                   ; -- Begin function case4213_main
	.p2align	2
	.type	case4213_main,@function
case4213_main:                          ; @case4213_main
; %bb.0:
	s_wait_loadcnt_dscnt 0x0
	s_wait_kmcnt 0x0
	s_xor_saveexec_b32 s60, -1
	scratch_store_b32 off, v6, s32 offset:8 ; 4-byte Folded Spill
	s_wait_xcnt 0x0
	s_mov_b32 exec_lo, -1
	v_mov_b32_e32 v0, s32
	s_delay_alu instid0(VALU_DEP_1)
	v_add_nc_u32_e32 v6, 0x41, v0
	s_xor_b32 exec_lo, s60, -1
	scratch_load_b32 v6, off, s32 offset:8  ; 4-byte Folded Reload
	s_wait_xcnt 0x0
	s_mov_b32 exec_lo, s60
	s_wait_loadcnt 0x0
	s_set_pc_i64 s[30:31]
.Lfunc_end0:
	.size	case4213_main, .Lfunc_end0-case4213_main
                                        ; -- End function
	.set case4213_main.num_vgpr, 7
	.set case4213_main.num_agpr, 0
	.set case4213_main.numbered_sgpr, 61
	.set case4213_main.num_named_barrier, 0
	.set case4213_main.private_seg_size, 16
	.set case4213_main.uses_vcc, 0
	.set case4213_main.uses_flat_scratch, 0
	.set case4213_main.has_dyn_sized_stack, 0
	.set case4213_main.has_recursion, 0
	.set case4213_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 80
; TotalNumSgprs: 61
; NumVgprs: 7
; ScratchSize: 16
; MemoryBound: 0
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 7
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 61
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx1250
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
