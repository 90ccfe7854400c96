	.amdgcn_target "amdgcn-amd-amdpal-unknown-gfx1030"
	.text
	.globl	case2504_main                   ; -- Begin function case2504_main
	.p2align	6
	.type	case2504_main,@function
case2504_main:                          ; @case2504_main
; %bb.0:                                ; %v126
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 vcc_lo, s33
	s_add_i32 s33, s32, 0x60
	s_and_b32 s33, s33, 0xffffff80
	s_xor_saveexec_b32 vcc_hi, -1
	v_mov_b32_e32 v0, 0x1010
	buffer_store_dword v1, v0, s[0:3], s33 offen ; 4-byte Folded Spill
	s_mov_b32 exec_lo, vcc_hi
	s_mov_b32 vcc_hi, s34
	s_mov_b32 s34, s32
	s_add_i32 s32, s32, 0x20480
	v_writelane_b32 v1, s8, 0
	v_writelane_b32 v1, s9, 1
	v_writelane_b32 v1, s10, 2
	v_writelane_b32 v1, s11, 3
	s_mov_b32 s8, s4
	v_mov_b32_e32 v0, s7
	buffer_store_dword v0, off, s[0:3], s33 offset:20
	s_waitcnt_vscnt null, 0x0
	v_mov_b32_e32 v0, s6
	buffer_store_dword v0, off, s[0:3], s33 offset:16
	s_waitcnt_vscnt null, 0x0
	v_mov_b32_e32 v0, s5
	buffer_store_dword v0, off, s[0:3], s33 offset:12
	s_waitcnt_vscnt null, 0x0
	v_mov_b32_e32 v0, s4
	buffer_store_dword v0, off, s[0:3], s33 offset:8
	s_waitcnt_vscnt null, 0x0
	v_mov_b32_e32 v0, 0
	v_readlane_b32 s11, v1, 3
	v_readlane_b32 s10, v1, 2
	v_readlane_b32 s9, v1, 1
	v_readlane_b32 s8, v1, 0
	s_mov_b32 s32, s34
	s_mov_b32 s34, vcc_hi
	s_xor_saveexec_b32 vcc_hi, -1
	v_mov_b32_e32 v2, 0x1010
	buffer_load_dword v1, v2, s[0:3], s33 offen ; 4-byte Folded Reload
	s_mov_b32 exec_lo, vcc_hi
	s_mov_b32 s33, vcc_lo
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	case2504_main, .Lfunc_end0-case2504_main
                                        ; -- End function
	.set .Lcase2504_main.num_vgpr, 3
	.set .Lcase2504_main.num_agpr, 0
	.set .Lcase2504_main.numbered_sgpr, 35
	.set .Lcase2504_main.num_named_barrier, 0
	.set .Lcase2504_main.private_seg_size, 4132
	.set .Lcase2504_main.uses_vcc, 1
	.set .Lcase2504_main.uses_flat_scratch, 0
	.set .Lcase2504_main.has_dyn_sized_stack, 0
	.set .Lcase2504_main.has_recursion, 0
	.set .Lcase2504_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 244
; TotalNumSgprs: 37
; NumVgprs: 3
; ScratchSize: 4132
; MemoryBound: 0
	.text
	.p2alignl 6, 3214868480
	.fill 48, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 3
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 35
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amd_amdgpu_isa "amdgcn-amd-amdpal-unknown-gfx1030"
	.amdgpu_pal_metadata
---
amdpal.pipelines:
  - .registers:
      '0x2e12 (COMPUTE_PGM_RSRC1)': 0xe0af0000
      '0x2e13 (COMPUTE_PGM_RSRC2)': 0x1
    .shader_functions:
      case2504_main:
        .backend_stack_size: 0x1020
        .lds_size:       0
        .sgpr_count:     0x25
        .stack_frame_size_in_bytes: 0x1020
        .vgpr_count:     0x3
...
	.end_amdgpu_pal_metadata
