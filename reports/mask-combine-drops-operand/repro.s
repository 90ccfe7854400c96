	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
	.amdhsa_code_object_version 6
	.text
	.globl	case2721_main                   ; -- Begin function case2721_main
	.p2align	2
	.type	case2721_main,@function
case2721_main:                          ; @case2721_main
; %bb.0:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
lanefuzz.marker.0:
	s_nop 0
	s_mov_b64 s[0:1], exec
lanefuzz.marker.1:
	s_nop 0
	s_and_saveexec_b64 s[2:3], s[2:3]
	s_mov_b64 exec, s[0:1]
lanefuzz.marker.2:
	s_nop 0
	s_and_saveexec_b64 s[2:3], s[0:1]
	s_xor_b64 s[0:1], exec, s[2:3]
	s_andn2_saveexec_b64 s[0:1], s[0:1]
	s_or_b64 exec, exec, s[0:1]
lanefuzz.marker.3:
	s_nop 0
	s_and_b32 s0, 3, 3
lanefuzz.marker.4:
	s_nop 0
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	case2721_main, .Lfunc_end0-case2721_main
                                        ; -- End function
	.set case2721_main.num_vgpr, 0
	.set case2721_main.num_agpr, 0
	.set case2721_main.numbered_sgpr, 32
	.set case2721_main.num_named_barrier, 0
	.set case2721_main.private_seg_size, 0
	.set case2721_main.uses_vcc, 0
	.set case2721_main.uses_flat_scratch, 0
	.set case2721_main.has_dyn_sized_stack, 0
	.set case2721_main.has_recursion, 0
	.set case2721_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 60
; TotalNumSgprs: 38
; NumVgprs: 0
; NumAgprs: 0
; TotalNumVgprs: 0
; ScratchSize: 0
; MemoryBound: 0
	.text
	.p2alignl 6, 3212836864
	.fill 256, 4, 3212836864
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 32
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
