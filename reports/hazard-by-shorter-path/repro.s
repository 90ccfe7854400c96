	.amdgcn_target "amdgcn-amd-amdhsa--gfx908"
	.amdhsa_code_object_version 6
	.text
	.globl	case8407_main                   ; -- Begin function case8407_main
	.p2align	2
	.type	case8407_main,@function
case8407_main:                          ; @case8407_main
; %bb.0:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
.LBB0_1:                                ; =>This Loop Header: Depth=1
                                        ;     Child Loop BB0_2 Depth 2
lanefuzz.marker.0:
	s_nop 0
.LBB0_2:                                ;   Parent Loop BB0_1 Depth=1
                                        ; =>  This Inner Loop Header: Depth=2
	v_accvgpr_read_b32 v0, a1               ;  Reload Reuse
lanefuzz.marker.1:
	s_nop 0
	s_nop 0
	v_accvgpr_write_b32 a1, v0              ;  Reload Reuse
	s_cbranch_scc1 .LBB0_2
; %bb.3:                                ;   in Loop: Header=BB0_1 Depth=1
lanefuzz.marker.2:
	s_nop 0
	s_cbranch_scc1 .LBB0_1
; %bb.4:
	s_and_saveexec_b64 s[26:27], s[26:27]
	s_xor_b64 s[26:27], exec, s[26:27]
	s_or_saveexec_b64 s[26:27], s[26:27]
	s_xor_b64 exec, exec, s[26:27]
	s_or_b64 exec, exec, s[26:27]
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	case8407_main, .Lfunc_end0-case8407_main
                                        ; -- End function
	.set case8407_main.num_vgpr, 1
	.set case8407_main.num_agpr, 2
	.set case8407_main.numbered_sgpr, 32
	.set case8407_main.num_named_barrier, 0
	.set case8407_main.private_seg_size, 0
	.set case8407_main.uses_vcc, 0
	.set case8407_main.uses_flat_scratch, 0
	.set case8407_main.has_dyn_sized_stack, 0
	.set case8407_main.has_recursion, 0
	.set case8407_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 68
; TotalNumSgprs: 36
; NumVgprs: 1
; NumAgprs: 2
; TotalNumVgprs: 2
; ScratchSize: 0
; MemoryBound: 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 1
	.set amdgpu.max_num_agpr, 2
	.set amdgpu.max_num_sgpr, 32
	.set amdgpu.max_num_named_barrier, 0
	.section	.AMDGPU.csdata,"",@progbits
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx908
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
