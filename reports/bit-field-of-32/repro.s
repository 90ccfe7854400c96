	.amdgcn_target "amdgcn-amd-amdpal--gfx1030"
	.text
	.globl	case3965_main                   ; -- Begin function case3965_main
	.p2align	8
	.type	case3965_main,@function
case3965_main:                          ; @case3965_main
; %bb.0:                                ; %v362
	v_lshrrev_b64 v[0:1], 20, v[0:1]
	v_mov_b32_e32 v1, 0
	v_bfe_u32 v0, v0, 0, 32
	v_add3_u32 v0, v3, v0, v2
	global_store_dword v1, v0, s[0:1]
	s_endpgm
.Lfunc_end0:
	.size	case3965_main, .Lfunc_end0-case3965_main
                                        ; -- End function
	.set case3965_main.num_vgpr, 4
	.set case3965_main.num_agpr, 0
	.set case3965_main.numbered_sgpr, 2
	.set case3965_main.num_named_barrier, 0
	.set case3965_main.private_seg_size, 0
	.set case3965_main.uses_vcc, 0
	.set case3965_main.uses_flat_scratch, 0
	.set case3965_main.has_dyn_sized_stack, 0
	.set case3965_main.has_recursion, 0
	.set case3965_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 40
; TotalNumSgprs: 2
; NumVgprs: 4
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 0
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 0
; NumSGPRsForWavesPerEU: 2
; NumVGPRsForWavesPerEU: 4
; Occupancy: 16
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 0
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.text
	.p2alignl 6, 3214868480
	.fill 48, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 0
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amd_amdgpu_isa "amdgcn-amd-amdpal--gfx1030"
	.amdgpu_pal_metadata
---
amdpal.pipelines:
  - .hardware_stages:
      .cs:
        .entry_point:    _amdgpu_cs_main
        .entry_point_symbol: case3965_main
        .scratch_memory_size: 0
        .sgpr_count:     0x2
        .vgpr_count:     0x4
    .registers:
      '0x2e12 (COMPUTE_PGM_RSRC1)': 0xe02f0000
      '0x2e13 (COMPUTE_PGM_RSRC2)': 0
...
	.end_amdgpu_pal_metadata
