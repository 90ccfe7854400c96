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
	v_writelane_b32 v2, s4, 0
lanefuzz.marker.1:
	s_nop 0
	v_writelane_b32 v2, s4, 1
	v_writelane_b32 v2, s5, 2
	v_writelane_b32 v2, s6, 3
	v_writelane_b32 v2, s7, 4
	v_writelane_b32 v2, s8, 5
	v_writelane_b32 v2, s9, 6
	v_writelane_b32 v2, s10, 7
	v_writelane_b32 v2, s11, 8
	v_writelane_b32 v2, s12, 9
	v_writelane_b32 v2, s13, 10
	v_writelane_b32 v2, s14, 11
	v_writelane_b32 v2, s15, 12
	v_writelane_b32 v2, s16, 13
	v_writelane_b32 v2, s17, 14
	v_writelane_b32 v2, s18, 15
	v_writelane_b32 v2, s19, 16
	s_mov_b32 s4, s28
	s_mov_b64 s[6:7], s[30:31]
	v_writelane_b32 v2, s20, 17
	v_writelane_b32 v2, s21, 18
	v_writelane_b32 v2, s22, 19
	v_writelane_b32 v2, s23, 20
	v_writelane_b32 v2, s24, 21
	v_writelane_b32 v2, s25, 22
	v_writelane_b32 v2, s26, 23
	v_writelane_b32 v2, s27, 24
lanefuzz.marker.2:
	s_nop 0
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v2, s4, 25
	v_writelane_b32 v2, s5, 26
	v_writelane_b32 v2, s6, 27
	v_writelane_b32 v2, s7, 28
	v_writelane_b32 v2, s28, 29
	v_writelane_b32 v1, s31, 0
	v_writelane_b32 v2, s29, 30
	v_writelane_b32 v1, s12, 1
	v_writelane_b32 v2, s30, 31
	v_writelane_b32 v1, s13, 2
	s_delay_alu instid0(VALU_DEP_2)
	v_readlane_b32 s4, v2, 0
	v_writelane_b32 v1, s14, 3
	s_mov_b32 s28, s4
	v_writelane_b32 v1, s15, 4
	s_bitcmp1_b32 s4, 0
	v_writelane_b32 v1, s16, 5
	v_writelane_b32 v1, s17, 6
	v_writelane_b32 v1, s18, 7
	v_writelane_b32 v1, s19, 8
	v_writelane_b32 v1, s20, 9
	v_writelane_b32 v1, s21, 10
	v_writelane_b32 v1, s22, 11
	v_writelane_b32 v1, s23, 12
	v_writelane_b32 v1, s24, 13
	v_writelane_b32 v1, s25, 14
	v_writelane_b32 v1, s26, 15
	v_writelane_b32 v1, s27, 16
	v_writelane_b32 v1, s8, 17
	v_writelane_b32 v1, s10, 18
	v_writelane_b32 v1, s9, 19
	s_delay_alu instid0(VALU_DEP_1)
	v_readlane_b32 s4, v1, 1
	v_readlane_b32 s5, v1, 2
	v_readlane_b32 s6, v1, 3
	v_readlane_b32 s7, v1, 4
	v_readlane_b32 s8, v1, 5
	v_readlane_b32 s9, v1, 6
	v_readlane_b32 s10, v1, 7
	v_readlane_b32 s11, v1, 8
	v_readlane_b32 s12, v1, 9
	v_readlane_b32 s13, v1, 10
	v_readlane_b32 s14, v1, 11
	v_readlane_b32 s15, v1, 12
	v_readlane_b32 s16, v1, 13
	v_readlane_b32 s17, v1, 14
	v_readlane_b32 s18, v1, 15
	v_readlane_b32 s19, v1, 16
lanefuzz.marker.3:
	s_nop 0
	v_readlane_b32 s4, v2, 1
	v_readlane_b32 s9, v2, 6
	v_readlane_b32 s5, v2, 2
	v_readlane_b32 s6, v2, 3
	v_readlane_b32 s7, v2, 4
	v_readlane_b32 s19, v2, 16
lanefuzz.marker.4:
	s_nop 0
	v_readlane_b32 s4, v2, 29
	v_readlane_b32 s8, v2, 5
	v_readlane_b32 s10, v2, 7
	v_readlane_b32 s11, v2, 8
	v_readlane_b32 s12, v2, 9
	v_readlane_b32 s13, v2, 10
	v_readlane_b32 s14, v2, 11
	v_readlane_b32 s15, v2, 12
	v_readlane_b32 s16, v2, 13
	v_readlane_b32 s17, v2, 14
	v_readlane_b32 s18, v2, 15
	v_readlane_b32 s5, v2, 30
	v_readlane_b32 s6, v2, 31
	v_readlane_b32 s7, v1, 0
lanefuzz.marker.5:
	s_nop 0
lanefuzz.marker.6:
	s_nop 0
	s_mov_b32 s21, s9
	v_readlane_b32 s4, v1, 1
	v_readlane_b32 s8, v1, 5
	v_readlane_b32 s9, v1, 6
	v_readlane_b32 s10, v1, 7
	v_readlane_b32 s11, v1, 8
	v_readlane_b32 s12, v1, 9
	v_readlane_b32 s13, v1, 10
	v_readlane_b32 s14, v1, 11
	v_readlane_b32 s15, v1, 12
	v_readlane_b32 s16, v1, 13
	v_readlane_b32 s17, v1, 14
	v_readlane_b32 s18, v1, 15
	v_readlane_b32 s19, v1, 16
	v_readlane_b32 s5, v1, 2
lanefuzz.marker.7:
	s_nop 0
                                        ; implicit-def: $sgpr8_sgpr9_sgpr10_sgpr11_sgpr12_sgpr13_sgpr14_sgpr15_sgpr16_sgpr17_sgpr18_sgpr19_sgpr20_sgpr21_sgpr22_sgpr23
lanefuzz.marker.8:
	s_nop 0
	s_load_b256 s[8:15], s[4:5], 0x0
	v_readlane_b32 s6, v1, 3
	v_readlane_b32 s7, v1, 4
	s_wait_kmcnt 0x0
	v_writelane_b32 v2, s8, 1
	v_writelane_b32 v2, s9, 2
	v_writelane_b32 v2, s10, 3
	v_writelane_b32 v2, s11, 4
	v_writelane_b32 v2, s12, 5
	v_writelane_b32 v2, s13, 6
	v_writelane_b32 v2, s14, 7
	v_writelane_b32 v2, s15, 8
	v_writelane_b32 v2, s16, 9
	v_writelane_b32 v2, s17, 10
	v_writelane_b32 v2, s18, 11
	v_writelane_b32 v2, s19, 12
	v_writelane_b32 v2, s20, 13
	v_writelane_b32 v2, s21, 14
	v_writelane_b32 v2, s22, 15
	v_writelane_b32 v2, s23, 16
	s_delay_alu instid0(VALU_DEP_1)
	v_readlane_b32 s4, v2, 25
	v_readlane_b32 s5, v2, 26
	v_readlane_b32 s6, v2, 27
	v_readlane_b32 s7, v2, 28
lanefuzz.marker.9:
	s_nop 0
	v_readlane_b32 s4, v1, 1
	v_readlane_b32 s20, v2, 17
	v_readlane_b32 s5, v1, 2
	v_readlane_b32 s6, v1, 3
	v_readlane_b32 s7, v1, 4
	v_readlane_b32 s8, v1, 5
	v_readlane_b32 s9, v1, 6
	v_readlane_b32 s10, v1, 7
	v_readlane_b32 s11, v1, 8
	v_readlane_b32 s12, v1, 9
	v_readlane_b32 s13, v1, 10
	v_readlane_b32 s14, v1, 11
	v_readlane_b32 s15, v1, 12
	v_readlane_b32 s16, v1, 13
	v_readlane_b32 s17, v1, 14
	v_readlane_b32 s18, v1, 15
	v_readlane_b32 s19, v1, 16
	v_readlane_b32 s23, v2, 20
lanefuzz.marker.10:
	s_nop 0
	v_readlane_b32 s4, v1, 1
	v_readlane_b32 s21, v2, 18
	v_readlane_b32 s22, v2, 19
	v_readlane_b32 s24, v2, 21
	v_readlane_b32 s25, v2, 22
	v_readlane_b32 s26, v2, 23
	v_readlane_b32 s27, v2, 24
	v_readlane_b32 s16, v1, 13
	v_readlane_b32 s17, v1, 14
	v_readlane_b32 s18, v1, 15
	v_readlane_b32 s19, v1, 16
	v_readlane_b32 s16, v2, 1
	v_readlane_b32 s20, v2, 5
	v_readlane_b32 s21, v2, 6
	v_readlane_b32 s22, v2, 7
	v_readlane_b32 s23, v2, 8
	v_readlane_b32 s24, v2, 9
	v_readlane_b32 s25, v2, 10
	v_readlane_b32 s26, v2, 11
	v_readlane_b32 s27, v2, 12
	v_readlane_b32 s5, v1, 2
	v_readlane_b32 s6, v1, 3
	v_readlane_b32 s7, v1, 4
	v_readlane_b32 s20, v2, 17
	v_readlane_b32 s17, v2, 2
	v_readlane_b32 s18, v2, 3
	v_readlane_b32 s19, v2, 4
	v_readlane_b32 s28, v2, 13
	v_readlane_b32 s29, v2, 14
	v_readlane_b32 s30, v2, 15
	v_readlane_b32 s31, v2, 16
	v_readlane_b32 s4, v2, 25
	v_readlane_b32 s21, v2, 18
	v_readlane_b32 s22, v2, 19
	v_readlane_b32 s23, v2, 20
	v_readlane_b32 s24, v2, 21
	v_readlane_b32 s25, v2, 22
	v_readlane_b32 s26, v2, 23
	v_readlane_b32 s27, v2, 24
	v_readlane_b32 s12, v1, 9
	v_readlane_b32 s13, v1, 10
	v_readlane_b32 s14, v1, 11
	v_readlane_b32 s15, v1, 12
	v_readlane_b32 s5, v2, 26
	v_readlane_b32 s6, v2, 27
lanefuzz.marker.11:
	s_nop 0
	v_readlane_b32 s16, v2, 1
	v_readlane_b32 s8, v1, 5
	v_readlane_b32 s9, v1, 6
	v_readlane_b32 s10, v1, 7
	v_readlane_b32 s11, v1, 8
	v_readlane_b32 s12, v1, 17
	v_readlane_b32 s17, v2, 2
	v_readlane_b32 s18, v2, 3
	v_readlane_b32 s19, v2, 4
	v_readlane_b32 s20, v2, 5
	v_readlane_b32 s21, v2, 6
	v_readlane_b32 s22, v2, 7
	v_readlane_b32 s23, v2, 8
	v_readlane_b32 s24, v2, 9
	v_readlane_b32 s25, v2, 10
	v_readlane_b32 s26, v2, 11
	v_readlane_b32 s27, v2, 12
	v_readlane_b32 s28, v2, 13
	v_readlane_b32 s29, v2, 14
	v_readlane_b32 s30, v2, 15
	v_readlane_b32 s31, v2, 16
	v_readlane_b32 s4, v2, 0
lanefuzz.marker.12:
	s_nop 0
	v_readlane_b32 s8, v1, 1
	v_readlane_b32 s16, v1, 9
	v_readlane_b32 s17, v1, 10
	v_readlane_b32 s18, v1, 11
	v_readlane_b32 s19, v1, 12
	v_readlane_b32 s20, v1, 13
	v_readlane_b32 s21, v1, 14
	v_readlane_b32 s22, v1, 15
	v_readlane_b32 s23, v1, 16
	v_readlane_b32 s24, v2, 17
	v_readlane_b32 s16, v2, 25
	v_readlane_b32 s20, v2, 29
	v_readlane_b32 s30, v2, 23
	v_readlane_b32 s31, v2, 24
	v_readlane_b32 s7, v2, 28
	v_readlane_b32 s4, v1, 19
	v_readlane_b32 s9, v1, 2
	v_readlane_b32 s10, v1, 3
	v_readlane_b32 s11, v1, 4
	v_readlane_b32 s12, v1, 5
	v_readlane_b32 s13, v1, 6
	v_readlane_b32 s14, v1, 7
	v_readlane_b32 s15, v1, 8
	v_readlane_b32 s17, v2, 26
	v_readlane_b32 s18, v2, 27
	v_readlane_b32 s19, v2, 28
	v_readlane_b32 s5, v1, 18
	v_readlane_b32 s21, v2, 30
	v_readlane_b32 s22, v2, 31
	v_readlane_b32 s23, v1, 0
	v_readlane_b32 s25, v2, 18
	v_readlane_b32 s26, v2, 19
	v_readlane_b32 s27, v2, 20
	v_readlane_b32 s28, v2, 21
	v_readlane_b32 s29, v2, 22
lanefuzz.marker.13:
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
; codeLenInByte = 2228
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
