	.amdgcn_target "amdgcn-amd-amdhsa--gfx904"
	.amdhsa_code_object_version 6
	.text
	.globl	case997_main                    ; -- Begin function case997_main
	.p2align	2
	.type	case997_main,@function
case997_main:                           ; @case997_main
; %bb.0:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s11, s33
	s_mov_b32 s33, s32
	s_addk_i32 s32, 0x1028
	s_mov_b64 s[20:21], exec
	s_mov_b64 exec, 0xff
	scratch_store_dword off, v0, s33
	v_writelane_b32 v0, s12, 0
	v_writelane_b32 v0, s13, 1
	v_writelane_b32 v0, s14, 2
	v_writelane_b32 v0, s15, 3
	v_writelane_b32 v0, s16, 4
	v_writelane_b32 v0, s17, 5
	v_writelane_b32 v0, s18, 6
	scratch_store_dword off, v1, s33 offset:4 ; 4-byte Folded Spill
	v_mov_b32_e32 v1, s33
	v_writelane_b32 v0, s19, 7
	v_add_u32_e32 v1, 0x1008, v1
	scratch_store_dword v1, v0, off         ; 4-byte Folded Spill
	scratch_load_dword v0, off, s33
	s_mov_b64 exec, s[20:21]
	scratch_load_dword v1, off, s33 offset:4 ; 4-byte Folded Reload
	s_mov_b32 s32, s33
	s_mov_b32 s33, s11
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	case997_main, .Lfunc_end0-case997_main
                                        ; -- End function
	.set case997_main.num_vgpr, 252
	.set case997_main.num_agpr, 0
	.set case997_main.numbered_sgpr, 100
	.set case997_main.num_named_barrier, 0
	.set case997_main.private_seg_size, 4136
	.set case997_main.uses_vcc, 1
	.set case997_main.uses_flat_scratch, 0
	.set case997_main.has_dyn_sized_stack, 0
	.set case997_main.has_recursion, 0
	.set case997_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 164
; TotalNumSgprs: 104
; NumVgprs: 252
; ScratchSize: 4136
; MemoryBound: 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 252
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 100
	.set amdgpu.max_num_named_barrier, 0
	.section	.AMDGPU.csdata,"",@progbits
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx904
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
