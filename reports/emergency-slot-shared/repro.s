	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
	.amdhsa_code_object_version 6
	.text
	.globl	case570_main                    ; -- Begin function case570_main
	.p2align	2
	.type	case570_main,@function
case570_main:                           ; @case570_main
; %bb.0:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s5, s33
	s_add_i32 s33, s32, 3
	s_and_b32 s33, s33, -4
	s_xor_saveexec_b64 s[6:7], -1
	s_add_i32 s4, s33, 0x108c
	scratch_store_dword off, v1, s4         ; 4-byte Folded Spill
	s_mov_b64 exec, s[6:7]
lanefuzz.marker.0:
	s_nop 0
lanefuzz.marker.1:
	s_nop 0
lanefuzz.marker.2:
	s_nop 0
lanefuzz.marker.3:
	s_nop 0
lanefuzz.marker.4:
	s_nop 0
lanefuzz.marker.5:
	s_nop 0
lanefuzz.marker.6:
	s_nop 0
lanefuzz.marker.7:
	s_nop 0
lanefuzz.marker.8:
	s_nop 0
lanefuzz.marker.9:
	s_nop 0
	v_writelane_b32 v1, s34, 0
	s_mov_b32 s34, s32
	s_addk_i32 s32, 0x1094
	s_mov_b64 s[28:29], exec
	s_mov_b64 exec, 0xff
	scratch_store_dword off, v26, s33
	v_writelane_b32 v26, s16, 0
	v_writelane_b32 v26, s17, 1
	v_writelane_b32 v26, s18, 2
	v_writelane_b32 v26, s19, 3
	v_writelane_b32 v26, s20, 4
	v_writelane_b32 v26, s21, 5
	v_writelane_b32 v26, s22, 6
	scratch_store_dword off, v1, s33
	v_mov_b32_e32 v1, s33
	v_writelane_b32 v26, s23, 7
	v_add_u32_e32 v1, 0x1000, v1
	scratch_store_dword v1, v26, off        ; 4-byte Folded Spill
	scratch_load_dword v26, off, s33
	s_waitcnt vmcnt(0)
	s_mov_b64 exec, s[28:29]
	scratch_load_dword v1, off, s33
	s_nop 0
	v_sub_u32_e32 v15, s9, v15
	s_mov_b64 s[16:17], exec
	s_mov_b64 exec, 1
	scratch_store_dword off, v26, s33
	v_writelane_b32 v26, s4, 0
	s_add_i32 s18, s33, 0x1020
	scratch_store_dword off, v26, s18       ; 4-byte Folded Spill
	scratch_load_dword v26, off, s33
	s_waitcnt vmcnt(0)
	s_mov_b64 exec, s[16:17]
	s_nop 0
	s_mov_b64 s[16:17], exec
	s_mov_b64 exec, 1
	scratch_store_dword off, v26, s33
	s_add_i32 s18, s33, 0x1020
	scratch_load_dword v26, off, s18        ; 4-byte Folded Reload
	s_waitcnt vmcnt(0)
	v_readlane_b32 s4, v26, 0
	scratch_load_dword v26, off, s33
	s_waitcnt vmcnt(0)
	s_mov_b64 exec, s[16:17]
	s_nop 0
	s_mov_b64 s[28:29], exec
	s_mov_b64 exec, 0xff
	scratch_store_dword off, v26, s33
	scratch_store_dword off, v1, s33
	v_mov_b32_e32 v1, s33
	v_add_u32_e32 v1, 0x1000, v1
	scratch_load_dword v26, v1, off         ; 4-byte Folded Reload
	s_waitcnt vmcnt(0)
	v_readlane_b32 s16, v26, 0
	v_readlane_b32 s17, v26, 1
	v_readlane_b32 s18, v26, 2
	v_readlane_b32 s19, v26, 3
	v_readlane_b32 s20, v26, 4
	v_readlane_b32 s21, v26, 5
	v_readlane_b32 s22, v26, 6
	v_readlane_b32 s23, v26, 7
	scratch_load_dword v26, off, s33
	s_waitcnt vmcnt(0)
	s_mov_b64 exec, s[28:29]
	scratch_load_dword v1, off, s33
	s_mov_b64 s[28:29], exec
	s_mov_b64 exec, 0xff
	scratch_store_dword off, v26, s33
	v_writelane_b32 v26, s8, 0
	v_writelane_b32 v26, s9, 1
	v_writelane_b32 v26, s10, 2
	v_writelane_b32 v26, s11, 3
	v_writelane_b32 v26, s12, 4
	v_writelane_b32 v26, s13, 5
	v_writelane_b32 v26, s14, 6
	scratch_store_dword off, v0, s33
	v_mov_b32_e32 v0, s33
	v_writelane_b32 v26, s15, 7
	v_add_u32_e32 v0, 0x1064, v0
	scratch_store_dword v0, v26, off        ; 4-byte Folded Spill
	scratch_load_dword v26, off, s33
	s_waitcnt vmcnt(0)
	s_mov_b64 exec, s[28:29]
	scratch_load_dword v0, off, s33
	s_waitcnt vmcnt(0)
lanefuzz.marker.10:
	s_nop 0
lanefuzz.marker.11:
	s_nop 0
lanefuzz.marker.12:
	s_nop 0
lanefuzz.marker.13:
	s_nop 0
lanefuzz.marker.14:
	s_nop 0
lanefuzz.marker.15:
	s_nop 0
	s_cmp_eq_u64 s[24:25], s[24:25]
	s_cmp_eq_u64 s[26:27], s[26:27]
	s_mov_b32 s32, s34
	v_readlane_b32 s34, v1, 0
	s_xor_saveexec_b64 s[6:7], -1
	s_add_i32 s4, s33, 0x108c
	scratch_load_dword v1, off, s4          ; 4-byte Folded Reload
	s_mov_b64 exec, s[6:7]
	s_mov_b32 s33, s5
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	case570_main, .Lfunc_end0-case570_main
                                        ; -- End function
	.set case570_main.num_vgpr, 60
	.set case570_main.num_agpr, 0
	.set case570_main.numbered_sgpr, 100
	.set case570_main.num_named_barrier, 0
	.set case570_main.private_seg_size, 4244
	.set case570_main.uses_vcc, 1
	.set case570_main.uses_flat_scratch, 0
	.set case570_main.has_dyn_sized_stack, 0
	.set case570_main.has_recursion, 0
	.set case570_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 724
; TotalNumSgprs: 106
; NumVgprs: 60
; NumAgprs: 0
; TotalNumVgprs: 60
; ScratchSize: 4244
; MemoryBound: 0
	.text
	.p2alignl 6, 3212836864
	.fill 256, 4, 3212836864
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 60
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 100
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx942
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
