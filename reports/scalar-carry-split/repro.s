	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.amdhsa_code_object_version 6
	.text
	.globl	case620_main                    ; -- Begin function case620_main
	.p2align	2
	.type	case620_main,@function
case620_main:                           ; @case620_main
; %bb.0:                                ; %v51
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s6, s33
	s_add_i32 s33, s32, 0xfc0
	s_and_b32 s33, s33, 0xfffff000
	s_mov_b32 s7, s34
	s_mov_b32 s34, s32
	s_addk_i32 s32, 0x3000
	s_mov_b64 s[4:5], src_private_base
	s_lshr_b32 s8, s33, 6
	s_add_u32 s4, s8, 52
	s_addc_u32 s5, s5, -1
	v_mov_b32_e32 v1, s4
	v_mov_b32_e32 v2, s5
	;;#ASMSTART
	;;#ASMEND
	flat_store_dword v[1:2], v0 offset:12
	s_waitcnt vmcnt(0)
	buffer_load_dword v0, off, s[0:3], s33 glc
	s_waitcnt vmcnt(0)
	s_mov_b32 s32, s34
	buffer_load_dword v0, off, s[0:3], s33 offset:4 glc
	s_waitcnt vmcnt(0)
	buffer_load_dword v0, off, s[0:3], s33 offset:8 glc
	s_waitcnt vmcnt(0)
	buffer_load_dword v0, off, s[0:3], s33 offset:12 glc
	s_waitcnt vmcnt(0)
	v_mov_b32_e32 v0, 0
	s_mov_b32 s34, s7
	s_mov_b32 s33, s6
	s_waitcnt lgkmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	case620_main, .Lfunc_end0-case620_main
                                        ; -- End function
	.set case620_main.num_vgpr, 3
	.set case620_main.num_agpr, 0
	.set case620_main.numbered_sgpr, 35
	.set case620_main.num_named_barrier, 0
	.set case620_main.private_seg_size, 192
	.set case620_main.uses_vcc, 0
	.set case620_main.uses_flat_scratch, 0
	.set case620_main.has_dyn_sized_stack, 0
	.set case620_main.has_recursion, 0
	.set case620_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 144
; TotalNumSgprs: 39
; NumVgprs: 3
; ScratchSize: 192
; MemoryBound: 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 3
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 35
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
