	.amdgcn_target "amdgcn-amd-amdpal-unknown-gfx1250"
	.text
	.globl	case2316_main                   ; -- Begin function case2316_main
	.p2align	8
	.type	case2316_main,@function
case2316_main:                          ; @case2316_main
; %bb.0:                                ; %v104
	global_wb
	v_nop
	s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 25, 1), 1 ;  msbs: dst=0 src0=0 src1=0 src2=0
	v_mov_b32_e32 v4, v2
	v_mov_b32_e32 v5, v1
	s_mov_b32 s2, s0
                                        ; kill: def $vgpr0 killed $vgpr0 def $vgpr0_vgpr1_vgpr2 killed $exec
	v_mov_b32_e32 v1, v5
	v_mov_b32_e32 v2, v4
                                        ; kill: def $sgpr2 killed $sgpr2 def $sgpr2_sgpr3
	s_mov_b32 s3, s1
	v_and_b32_e64 v3, 1, v3
	v_cmp_eq_u32_e64 s1, v3, 1
	scratch_store_b96 off, v[0:2], off offset:16 nv ; 12-byte Folded Spill
                                        ; implicit-def: $vgpr6 : SGPR spill to VGPR lane
	v_writelane_b32 v6, s2, 0
	v_writelane_b32 v6, s3, 1
	s_mov_b32 s0, 0
	s_wait_xcnt 0x0
	v_mov_b32_e32 v0, s0
	v_mov_b32_e32 v4, s0
	v_mov_b32_e32 v3, s0
                                        ; kill: def $vgpr0 killed $vgpr0 def $vgpr0_vgpr1_vgpr2 killed $exec
	v_mov_b32_e32 v1, v4
	v_mov_b32_e32 v2, v3
	scratch_store_b96 off, v[0:2], off offset:4 nv ; 12-byte Folded Spill
	s_wait_xcnt 0x0
	s_mov_b32 s0, exec_lo
	v_writelane_b32 v6, s0, 2
	s_or_saveexec_b32 s4, -1
	scratch_store_b32 off, v6, off nv       ; 4-byte Folded Spill
	s_wait_xcnt 0x0
	s_mov_b32 exec_lo, s4
	s_and_b32 s0, s0, s1
	s_mov_b32 exec_lo, s0
	s_cbranch_execz .LBB0_2
; %bb.1:                                ; %v114
	scratch_load_b96 v[0:2], off, off offset:16 nv ; 12-byte Folded Reload
	s_wait_loadcnt 0x0
	scratch_store_b96 off, v[0:2], off offset:4 nv ; 12-byte Folded Spill
.LBB0_2:                                ; %v115
	s_or_saveexec_b32 s4, -1
	scratch_load_b32 v6, off, off nv        ; 4-byte Folded Reload
	s_wait_xcnt 0x0
	s_mov_b32 exec_lo, s4
	s_wait_loadcnt 0x0
	v_readlane_b32 s2, v6, 2
	s_or_b32 exec_lo, exec_lo, s2
	v_readlane_b32 s0, v6, 0
	v_readlane_b32 s1, v6, 1
	scratch_load_b96 v[2:4], off, off offset:4 nv ; 12-byte Folded Reload
	v_mov_b32_e32 v0, 0
	s_wait_loadcnt 0x0
	global_store_b96 v0, v[2:4], s[0:1]
	s_endpgm
.Lfunc_end0:
	.size	case2316_main, .Lfunc_end0-case2316_main
                                        ; -- End function
	.set .Lcase2316_main.num_vgpr, 7
	.set .Lcase2316_main.num_agpr, 0
	.set .Lcase2316_main.numbered_sgpr, 5
	.set .Lcase2316_main.num_named_barrier, 0
	.set .Lcase2316_main.private_seg_size, 32
	.set .Lcase2316_main.uses_vcc, 0
	.set .Lcase2316_main.uses_flat_scratch, 0
	.set .Lcase2316_main.has_dyn_sized_stack, 0
	.set .Lcase2316_main.has_recursion, 0
	.set .Lcase2316_main.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 304
; TotalNumSgprs: 5
; NumVgprs: 7
; ScratchSize: 32
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 0
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 0
; NumSGPRsForWavesPerEU: 5
; NumVGPRsForWavesPerEU: 7
; NamedBarCnt: 0
; Occupancy: 16
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 1
; COMPUTE_PGM_RSRC2:USER_SGPR: 0
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 1
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 0
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amd_amdgpu_isa "amdgcn-amd-amdpal-unknown-gfx1250"
	.amdgpu_pal_metadata
---
amdpal.pipelines:
  - .hardware_stages:
      .cs:
        .entry_point:    _amdgpu_cs_main
        .entry_point_symbol: case2316_main
        .scratch_memory_size: 0x20
        .sgpr_count:     0x5
        .vgpr_count:     0x7
    .registers:
      '0x2e00 (COMPUTE_DISPATCH_INITIATOR)': 0x8000
      '0x2e12 (COMPUTE_PGM_RSRC1)': 0xc00f0000
      '0x2e13 (COMPUTE_PGM_RSRC2)': 0x381
...
	.end_amdgpu_pal_metadata
