	.amdgcn_target "amdgcn-amd-amdhsa--gfx1030"
	.amdhsa_code_object_version 6
	.text
	.globl	case279_main                    ; -- Begin function case279_main
	.p2align	2
	.type	case279_main,@function
case279_main:                           ; @case279_main
; %bb.0:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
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
	s_mov_b32 s7, exec_lo
	s_mov_b32 exec_lo, 1
	scratch_store_dword off, v0, s32
	v_writelane_b32 v0, s12, 0
	v_add_nc_u32_e64 v1, 0x808, s32
	scratch_store_dword v1, v0, off         ; 4-byte Folded Spill
	scratch_load_dword v0, off, s32
	s_waitcnt vmcnt(0)
	s_mov_b32 exec_lo, s7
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
	s_cmp_eq_u64 s[28:29], s[28:29]
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	case279_main, .Lfunc_end0-case279_main
                                        ; -- End function
	.set case279_main.num_vgpr, 2
	.set case279_main.num_agpr, 0
	.set case279_main.numbered_sgpr, 100
	.set case279_main.num_named_barrier, 0
	.set case279_main.private_seg_size, 2064
	.set case279_main.uses_vcc, 0
	.set case279_main.uses_flat_scratch, 0
	.set case279_main.has_dyn_sized_stack, 0
	.set case279_main.has_recursion, 0
	.set case279_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 144
; TotalNumSgprs: 100
; NumVgprs: 2
; ScratchSize: 2064
; MemoryBound: 0
	.text
	.p2alignl 6, 3214868480
	.fill 48, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 2
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 100
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx1030
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
