	.amdgcn_target "amdgcn-amd-amdhsa--gfx1200"
	.amdhsa_code_object_version 6
	.text
	.globl	f                               ; -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      ; @f
; %bb.0:
	s_wait_loadcnt_dscnt 0x0
	s_wait_expcnt 0x0
	s_wait_samplecnt 0x0
	s_wait_bvhcnt 0x0
	s_wait_kmcnt 0x0
	s_xor_saveexec_b32 s4, -1
	s_clause 0x2                            ; 12-byte Folded Spill
	scratch_store_b32 off, v0, s32
	scratch_store_b32 off, v1, s32 offset:4
	scratch_store_b32 off, v2, s32 offset:8
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s4
	v_writelane_b32 v0, s30, 0
                                        ; implicit-def: $vgpr2 : SGPR spill to VGPR lane
                                        ; implicit-def: $vgpr1 : SGPR spill to VGPR lane
	v_writelane_b32 v0, s31, 1
lanefuzz.marker.0:
	s_nop 0
	v_writelane_b32 v2, s8, 0
	v_writelane_b32 v2, s9, 1
	v_writelane_b32 v2, s10, 2
	v_writelane_b32 v2, s11, 3
	v_writelane_b32 v2, s12, 4
	v_writelane_b32 v2, s13, 5
	v_writelane_b32 v2, s14, 6
	v_writelane_b32 v2, s15, 7
	v_writelane_b32 v2, s16, 8
	v_writelane_b32 v2, s17, 9
	v_writelane_b32 v2, s18, 10
	v_writelane_b32 v2, s19, 11
	v_writelane_b32 v2, s20, 12
	v_writelane_b32 v2, s21, 13
	v_writelane_b32 v2, s22, 14
	v_writelane_b32 v2, s23, 15
	v_writelane_b32 v2, s6, 16
	v_writelane_b32 v2, s24, 17
	v_writelane_b32 v2, s25, 18
	v_writelane_b32 v2, s26, 19
	v_writelane_b32 v2, s27, 20
	v_writelane_b32 v2, s28, 21
	v_writelane_b32 v2, s29, 22
	v_writelane_b32 v2, s30, 23
	v_writelane_b32 v2, s31, 24
lanefuzz.marker.1:
	s_nop 0
	v_writelane_b32 v2, s6, 25
	s_mov_b64 s[6:7], s[10:11]
	v_writelane_b32 v2, s4, 26
	v_writelane_b32 v2, s5, 27
	s_mov_b32 s4, s8
	v_writelane_b32 v2, s16, 28
	v_writelane_b32 v1, s20, 0
	v_writelane_b32 v2, s17, 29
	v_writelane_b32 v1, s21, 1
	v_writelane_b32 v2, s18, 30
	v_writelane_b32 v1, s22, 2
	v_writelane_b32 v2, s19, 31
	v_writelane_b32 v1, s23, 3
	v_writelane_b32 v1, s24, 4
	v_writelane_b32 v1, s25, 5
	v_writelane_b32 v1, s26, 6
	v_writelane_b32 v1, s27, 7
	v_writelane_b32 v1, s28, 8
	v_writelane_b32 v1, s29, 9
	v_writelane_b32 v1, s30, 10
	v_writelane_b32 v1, s31, 11
	v_readlane_b32 s12, v2, 0
	v_readlane_b32 s27, v2, 15
	v_readlane_b32 s23, v2, 11
	v_readlane_b32 s16, v2, 4
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v1, s4, 12
	v_readlane_b32 s17, v2, 5
	v_readlane_b32 s18, v2, 6
	v_readlane_b32 s19, v2, 7
	v_readlane_b32 s20, v2, 8
	v_writelane_b32 v1, s5, 13
	v_readlane_b32 s21, v2, 9
	v_readlane_b32 s22, v2, 10
	v_readlane_b32 s24, v2, 12
	v_readlane_b32 s25, v2, 13
	v_writelane_b32 v1, s6, 14
	v_readlane_b32 s26, v2, 14
	s_mov_b32 s23, s27
lanefuzz.marker.2:
	s_nop 0
	v_readlane_b32 s16, v2, 28
	v_writelane_b32 v1, s7, 15
	v_readlane_b32 s17, v2, 29
	v_readlane_b32 s18, v2, 30
	v_readlane_b32 s19, v2, 31
	v_readlane_b32 s13, v2, 1
	v_readlane_b32 s20, v1, 0
	v_readlane_b32 s21, v1, 1
	v_readlane_b32 s22, v1, 2
	v_readlane_b32 s23, v1, 3
	v_readlane_b32 s24, v1, 4
	v_readlane_b32 s25, v1, 5
	v_readlane_b32 s26, v1, 6
	v_readlane_b32 s27, v1, 7
	v_readlane_b32 s28, v1, 8
	v_readlane_b32 s29, v1, 9
	v_readlane_b32 s30, v1, 10
	v_readlane_b32 s31, v1, 11
	v_readlane_b32 s16, v2, 0
	v_readlane_b32 s14, v2, 2
	v_readlane_b32 s15, v2, 3
	v_readlane_b32 s17, v2, 1
	v_readlane_b32 s18, v2, 2
	v_readlane_b32 s19, v2, 3
	v_readlane_b32 s4, v2, 28
	v_readlane_b32 s5, v2, 29
	v_readlane_b32 s6, v2, 30
	v_readlane_b32 s7, v2, 31
	v_readlane_b32 s4, v1, 12
	v_readlane_b32 s20, v2, 4
	v_readlane_b32 s5, v1, 13
	v_readlane_b32 s21, v2, 5
	v_readlane_b32 s24, v2, 8
	v_readlane_b32 s25, v2, 9
	v_readlane_b32 s26, v2, 10
	v_readlane_b32 s27, v2, 11
	v_readlane_b32 s28, v2, 12
	v_readlane_b32 s29, v2, 13
	v_readlane_b32 s30, v2, 14
	v_readlane_b32 s31, v2, 15
	v_readlane_b32 s8, v1, 0
	v_readlane_b32 s9, v1, 1
	v_readlane_b32 s10, v1, 2
	v_readlane_b32 s11, v1, 3
	v_readlane_b32 s12, v1, 4
	v_readlane_b32 s13, v1, 5
	v_readlane_b32 s14, v1, 6
	v_readlane_b32 s15, v1, 7
	v_readlane_b32 s16, v1, 8
	v_readlane_b32 s17, v1, 9
	v_readlane_b32 s18, v1, 10
	v_readlane_b32 s19, v1, 11
	v_readlane_b32 s6, v1, 14
	v_readlane_b32 s7, v1, 15
	s_mov_b32 s20, s4
lanefuzz.marker.3:
	s_nop 0
lanefuzz.marker.4:
	s_nop 0
	v_readlane_b32 s24, v2, 17
	v_readlane_b32 s4, v2, 28
	v_readlane_b32 s22, v2, 6
	v_readlane_b32 s23, v2, 7
	v_readlane_b32 s25, v2, 18
	v_readlane_b32 s26, v2, 19
	v_readlane_b32 s27, v2, 20
	v_readlane_b32 s12, v1, 4
	v_readlane_b32 s13, v1, 5
	v_readlane_b32 s14, v1, 6
	v_readlane_b32 s15, v1, 7
	v_readlane_b32 s16, v1, 8
	v_readlane_b32 s17, v1, 9
	v_readlane_b32 s18, v1, 10
	v_readlane_b32 s19, v1, 11
	v_readlane_b32 s5, v2, 29
	v_readlane_b32 s4, v2, 16
                                        ; implicit-def: $sgpr12_sgpr13_sgpr14_sgpr15_sgpr16_sgpr17_sgpr18_sgpr19_sgpr20_sgpr21_sgpr22_sgpr23_sgpr24_sgpr25_sgpr26_sgpr27
	v_readlane_b32 s30, v2, 23
	v_readlane_b32 s31, v2, 24
	v_readlane_b32 s6, v2, 30
	v_readlane_b32 s10, v1, 2
lanefuzz.marker.5:
	s_nop 0
	v_readlane_b32 s4, v2, 26
	v_readlane_b32 s28, v2, 21
	v_readlane_b32 s29, v2, 22
	v_readlane_b32 s7, v2, 31
	v_readlane_b32 s8, v1, 0
	v_readlane_b32 s9, v1, 1
	v_readlane_b32 s11, v1, 3
	v_readlane_b32 s5, v2, 27
	v_readlane_b32 s6, v2, 25
lanefuzz.marker.6:
	s_nop 0
	v_readlane_b32 s31, v0, 1
	v_readlane_b32 s30, v0, 0
	s_xor_saveexec_b32 s4, -1
	s_clause 0x2                            ; 12-byte Folded Reload
	scratch_load_b32 v0, off, s32
	scratch_load_b32 v1, off, s32 offset:4
	scratch_load_b32 v2, off, s32 offset:8
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s4
	s_wait_loadcnt 0x0
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        ; -- End function
	.set f.num_vgpr, 3
	.set f.num_agpr, 0
	.set f.numbered_sgpr, 33
	.set f.num_named_barrier, 0
	.set f.private_seg_size, 16
	.set f.uses_vcc, 0
	.set f.uses_flat_scratch, 1
	.set f.has_dyn_sized_stack, 0
	.set f.has_recursion, 0
	.set f.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 1364
; TotalNumSgprs: 33
; NumVgprs: 3
; ScratchSize: 16
; MemoryBound: 0
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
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
amdhsa.target:   amdgcn-amd-amdhsa--gfx1200
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
