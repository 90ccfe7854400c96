	.amdgcn_target "amdgcn-amd-amdhsa-unknown-gfx942"
	.amdhsa_code_object_version 6
	.text
	.globl	f                               ; -- Begin function f
	.p2align	6
	.type	f,@function
f:                                      ; @f
; %bb.0:                                ; %n.0
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_xor_saveexec_b64 s[4:5], -1
	s_add_i32 s6, s32, 0x1028
	scratch_store_dword off, v2, s6         ; 4-byte Folded Spill
	s_mov_b64 exec, s[4:5]
	v_writelane_b32 v2, s34, 0
	v_writelane_b32 v2, s35, 1
	v_writelane_b32 v2, s36, 2
	v_writelane_b32 v2, s37, 3
	v_writelane_b32 v2, s38, 4
	v_writelane_b32 v2, s39, 5
	v_writelane_b32 v2, s48, 6
	v_writelane_b32 v2, s49, 7
	v_writelane_b32 v2, s50, 8
	v_writelane_b32 v2, s51, 9
	v_writelane_b32 v2, s52, 10
	v_writelane_b32 v2, s53, 11
	v_writelane_b32 v2, s54, 12
	v_writelane_b32 v2, s55, 13
	v_writelane_b32 v2, s64, 14
	v_writelane_b32 v2, s65, 15
	v_writelane_b32 v2, s66, 16
	v_writelane_b32 v2, s67, 17
	v_writelane_b32 v2, s68, 18
	v_writelane_b32 v2, s69, 19
	v_writelane_b32 v2, s70, 20
	v_writelane_b32 v2, s71, 21
	v_writelane_b32 v2, s80, 22
	v_writelane_b32 v2, s81, 23
	v_writelane_b32 v2, s82, 24
	v_writelane_b32 v2, s83, 25
	v_writelane_b32 v2, s84, 26
	v_writelane_b32 v2, s85, 27
	v_writelane_b32 v2, s86, 28
	v_writelane_b32 v2, s87, 29
	v_writelane_b32 v2, s96, 30
	v_writelane_b32 v2, s97, 31
	v_writelane_b32 v2, s98, 32
	v_writelane_b32 v2, s99, 33
	v_writelane_b32 v2, s30, 34
	s_nop 1
	v_writelane_b32 v2, s31, 35
	s_mov_b32 s84, s0
	s_add_i32 s0, s32, 8
	v_mov_b32_e32 v1, s0
	s_add_i32 s0, s32, 0x1008
	;;#ASMSTART
	lanefuzz.marker.1.0:
s_nop 0

	;;#ASMEND
	v_mov_b32_e32 v1, s0
	;;#ASMSTART
	;;#ASMEND
	scratch_store_dword v1, v0, off offset:28 sc0 sc1
	s_waitcnt vmcnt(0)
	v_mov_b32_e32 v1, 0x1008
	s_mov_b32 s99, s27
	s_mov_b32 s98, s26
	s_mov_b32 s97, s25
	s_mov_b32 s96, s24
	s_mov_b32 s95, s23
	s_mov_b32 s94, s22
	s_mov_b32 s93, s21
	s_mov_b32 s92, s20
	s_mov_b32 s91, s19
	s_mov_b32 s90, s18
	s_mov_b32 s89, s17
	s_mov_b32 s88, s16
	s_mov_b32 s87, s3
	s_mov_b32 s86, s2
	s_mov_b32 s85, s1
	;;#ASMSTART
	lanefuzz.marker.2.1:
s_nop 0

	;;#ASMEND
	;;#ASMSTART
	lanefuzz.marker.3.2:
s_nop 0

	;;#ASMEND
	;;#ASMSTART
	lanefuzz.marker.4.3:
s_nop 0

	;;#ASMEND
	;;#ASMSTART
	lanefuzz.marker.5.4:
s_nop 0

	;;#ASMEND
	;;#ASMSTART
	lanefuzz.marker.6.5:
s_nop 0

	;;#ASMEND
	;;#ASMSTART
	lanefuzz.marker.7.6:
s_nop 0

	;;#ASMEND
	;;#ASMSTART
	lanefuzz.marker.8.7:
s_nop 0

	;;#ASMEND
	;;#ASMSTART
	lanefuzz.marker.9.8:
s_nop 0

	;;#ASMEND
	;;#ASMSTART
	lanefuzz.marker.10.9:
s_nop 0

	;;#ASMEND
	scratch_load_dword v0, v1, off sc0 sc1
	s_waitcnt vmcnt(0)
	buffer_inv sc0 sc1
	;;#ASMSTART
	lanefuzz.marker.11.10:
s_nop 0

	;;#ASMEND
	;;#ASMSTART
	lanefuzz.marker.12.11:
s_nop 0

	;;#ASMEND
	;;#ASMSTART
	lanefuzz.marker.13.12:
s_nop 0

	;;#ASMEND
	;;#ASMSTART
	lanefuzz.marker.14.13:
s_nop 0

	;;#ASMEND
	v_readlane_b32 s30, v2, 34
	;;#ASMSTART
	lanefuzz.marker.15.14:
s_nop 0

	;;#ASMEND
	;;#ASMSTART
	lanefuzz.marker.16.15:
s_nop 0

	;;#ASMEND
	;;#ASMSTART
	lanefuzz.marker.17.16:
s_nop 0

	;;#ASMEND
	;;#ASMSTART
	lanefuzz.marker.18.17:
s_nop 0

	;;#ASMEND
	;;#ASMSTART
	lanefuzz.marker.19.18:
s_nop 0

	;;#ASMEND
	;;#ASMSTART
	lanefuzz.marker.20.19:
s_nop 0

	;;#ASMEND
	v_readlane_b32 s31, v2, 35
	v_readlane_b32 s99, v2, 33
	v_readlane_b32 s98, v2, 32
	v_readlane_b32 s97, v2, 31
	v_readlane_b32 s96, v2, 30
	v_readlane_b32 s87, v2, 29
	v_readlane_b32 s86, v2, 28
	v_readlane_b32 s85, v2, 27
	v_readlane_b32 s84, v2, 26
	v_readlane_b32 s83, v2, 25
	v_readlane_b32 s82, v2, 24
	v_readlane_b32 s81, v2, 23
	v_readlane_b32 s80, v2, 22
	v_readlane_b32 s71, v2, 21
	v_readlane_b32 s70, v2, 20
	v_readlane_b32 s69, v2, 19
	v_readlane_b32 s68, v2, 18
	v_readlane_b32 s67, v2, 17
	v_readlane_b32 s66, v2, 16
	v_readlane_b32 s65, v2, 15
	v_readlane_b32 s64, v2, 14
	v_readlane_b32 s55, v2, 13
	v_readlane_b32 s54, v2, 12
	v_readlane_b32 s53, v2, 11
	v_readlane_b32 s52, v2, 10
	v_readlane_b32 s51, v2, 9
	v_readlane_b32 s50, v2, 8
	v_readlane_b32 s49, v2, 7
	v_readlane_b32 s48, v2, 6
	v_readlane_b32 s39, v2, 5
	v_readlane_b32 s38, v2, 4
	v_readlane_b32 s37, v2, 3
	v_readlane_b32 s36, v2, 2
	v_readlane_b32 s35, v2, 1
	v_readlane_b32 s34, v2, 0
	s_xor_saveexec_b64 s[0:1], -1
	s_add_i32 s2, s32, 0x1028
	scratch_load_dword v2, off, s2          ; 4-byte Folded Reload
	s_mov_b64 exec, s[0:1]
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        ; -- End function
	.set .Lf.num_vgpr, 3
	.set .Lf.num_agpr, 0
	.set .Lf.numbered_sgpr, 100
	.set .Lf.num_named_barrier, 0
	.set .Lf.private_seg_size, 4140
	.set .Lf.uses_vcc, 1
	.set .Lf.uses_flat_scratch, 0
	.set .Lf.has_dyn_sized_stack, 0
	.set .Lf.has_recursion, 0
	.set .Lf.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 1084
; TotalNumSgprs: 106
; NumVgprs: 3
; NumAgprs: 0
; TotalNumVgprs: 3
; ScratchSize: 4140
; MemoryBound: 0
	.text
	.p2alignl 6, 3212836864
	.fill 256, 4, 3212836864
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 3
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 100
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa-unknown-gfx942
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
