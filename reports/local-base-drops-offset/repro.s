	.amdgcn_target "amdgcn-amd-amdhsa--gfx1010"
	.amdhsa_code_object_version 6
	.text
	.globl	case2267_main                   ; -- Begin function case2267_main
	.p2align	2
	.type	case2267_main,@function
case2267_main:                          ; @case2267_main
; %bb.0:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_lshrrev_b32_e64 v1, 5, s32
	v_add_nc_u32_e32 v0, 0x1004, v1
lanefuzz.marker.0:
	s_nop 0
	buffer_load_dword v2, v0, s[0:3], 0 offen glc dlc
	s_waitcnt vmcnt(0)
	v_add_nc_u32_e32 v0, v0, v1
lanefuzz.marker.1:
	s_nop 0
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	case2267_main, .Lfunc_end0-case2267_main
                                        ; -- End function
	.set case2267_main.num_vgpr, 3
	.set case2267_main.num_agpr, 0
	.set case2267_main.numbered_sgpr, 33
	.set case2267_main.num_named_barrier, 0
	.set case2267_main.private_seg_size, 4108
	.set case2267_main.uses_vcc, 0
	.set case2267_main.uses_flat_scratch, 0
	.set case2267_main.has_dyn_sized_stack, 0
	.set case2267_main.has_recursion, 0
	.set case2267_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 48
; TotalNumSgprs: 33
; NumVgprs: 3
; ScratchSize: 4108
; MemoryBound: 0
	.text
	.p2alignl 6, 3214868480
	.fill 48, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 3
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 33
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx1010
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
