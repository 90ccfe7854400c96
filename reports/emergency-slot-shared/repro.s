	.amdgcn_target "amdgcn-amd-amdhsa--gfx803"
	.amdhsa_code_object_version 6
	.text
	.globl	case2828_main                   ; -- Begin function case2828_main
	.p2align	2
	.type	case2828_main,@function
case2828_main:                          ; @case2828_main
; %bb.0:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_not_b64 exec, exec
	buffer_store_dword v0, off, s[0:3], s32
	v_writelane_b32 v0, s4, 0
	buffer_store_dword v1, off, s[0:3], s32
	v_mov_b32_e32 v1, 0x1004
	buffer_store_dword v0, v1, s[0:3], s32 offen ; 4-byte Folded Spill
	s_not_b64 exec, exec
	buffer_store_dword v2, off, s[0:3], s32 offset:4 ; 4-byte Folded Spill
	v_mov_b32_e32 v2, 0x1004
	buffer_store_dword v0, v2, s[0:3], s32 offen ; 4-byte Folded Spill
	s_not_b64 exec, exec
	buffer_load_dword v0, off, s[0:3], s32
	s_waitcnt vmcnt(0)
	s_not_b64 exec, exec
	buffer_load_dword v1, off, s[0:3], s32
	buffer_load_dword v2, off, s[0:3], s32 offset:4 ; 4-byte Folded Reload
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	case2828_main, .Lfunc_end0-case2828_main
                                        ; -- End function
	.set case2828_main.num_vgpr, 65
	.set case2828_main.num_agpr, 0
	.set case2828_main.numbered_sgpr, 100
	.set case2828_main.num_named_barrier, 0
	.set case2828_main.private_seg_size, 4104
	.set case2828_main.uses_vcc, 1
	.set case2828_main.uses_flat_scratch, 0
	.set case2828_main.has_dyn_sized_stack, 0
	.set case2828_main.has_recursion, 0
	.set case2828_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 120
; TotalNumSgprs: 102
; NumVgprs: 65
; ScratchSize: 4104
; MemoryBound: 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 65
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 100
	.set amdgpu.max_num_named_barrier, 0
	.section	.AMDGPU.csdata,"",@progbits
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx803
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
