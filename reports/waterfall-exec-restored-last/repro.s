	.amdgcn_target "amdgcn-amd-amdhsa--gfx1010"
	.amdhsa_code_object_version 6
	.text
	.globl	case2798_main                   ; -- Begin function case2798_main
	.p2align	2
	.type	case2798_main,@function
case2798_main:                          ; @case2798_main
; %bb.0:                                ; %v105
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_mov_b32_e32 v2, 0x1000
	v_mov_b32_e32 v3, 0x31016fac
	s_movk_i32 s6, 0x1000
	s_mov_b32 s7, 0x31016fac
	s_mov_b32 s5, exec_lo
	s_movk_i32 s10, 0x1000
	s_mov_b32 s11, 0x31016fac
.LBB0_1:                                ; =>This Inner Loop Header: Depth=1
	v_readfirstlane_b32 s8, v4
	v_readfirstlane_b32 s9, v5
	v_cmp_eq_u64_e64 s4, s[10:11], v[2:3]
	v_cmp_eq_u64_e32 vcc_lo, s[8:9], v[4:5]
	s_and_b32 s4, vcc_lo, s4
	s_and_saveexec_b32 s4, s4
	buffer_load_dword v0, off, s[8:11], 0
                                        ; implicit-def: $vgpr4_vgpr5
                                        ; implicit-def: $vgpr2_vgpr3
	s_waitcnt_depctr depctr_vm_vsrc(0)
	s_xor_b32 exec_lo, exec_lo, s4
	s_cbranch_execnz .LBB0_1
; %bb.2:
	s_waitcnt vmcnt(0)
	v_mov_b32_e32 v4, v0
	s_mov_b32 exec_lo, s5
	v_mov_b32_e32 v2, s6
	v_mov_b32_e32 v3, s7
	s_mov_b32 s5, exec_lo
.LBB0_3:                                ; =>This Inner Loop Header: Depth=1
	v_readfirstlane_b32 s8, v6
	v_readfirstlane_b32 s9, v7
	v_readfirstlane_b32 s10, v2
	v_readfirstlane_b32 s11, v3
	v_cmp_eq_u64_e32 vcc_lo, s[8:9], v[6:7]
	v_cmp_eq_u64_e64 s4, s[10:11], v[2:3]
	s_and_b32 s4, vcc_lo, s4
	s_and_saveexec_b32 s4, s4
	s_waitcnt vmcnt(0)
	buffer_load_dwordx2 v[0:1], v1, s[8:11], 0 offen
                                        ; implicit-def: $vgpr6_vgpr7
                                        ; implicit-def: $vgpr1
                                        ; implicit-def: $vgpr2_vgpr3
	s_waitcnt_depctr depctr_vm_vsrc(0)
	s_xor_b32 exec_lo, exec_lo, s4
	s_cbranch_execnz .LBB0_3
; %bb.4:
	s_mov_b32 exec_lo, s5
	s_waitcnt vmcnt(0)
	v_add_nc_u32_e32 v0, v4, v0
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	case2798_main, .Lfunc_end0-case2798_main
                                        ; -- End function
	.set case2798_main.num_vgpr, 8
	.set case2798_main.num_agpr, 0
	.set case2798_main.numbered_sgpr, 32
	.set case2798_main.num_named_barrier, 0
	.set case2798_main.private_seg_size, 0
	.set case2798_main.uses_vcc, 1
	.set case2798_main.uses_flat_scratch, 0
	.set case2798_main.has_dyn_sized_stack, 0
	.set case2798_main.has_recursion, 0
	.set case2798_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 204
; TotalNumSgprs: 34
; NumVgprs: 8
; ScratchSize: 0
; MemoryBound: 0
	.text
	.p2alignl 6, 3214868480
	.fill 48, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 8
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 32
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
