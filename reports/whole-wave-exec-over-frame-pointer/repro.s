	.amdgcn_target "amdgcn-amd-amdpal-unknown-gfx1250"
	.text
	.globl	case2132_callee0                ; -- Begin function case2132_callee0
	.p2align	7
	.type	case2132_callee0,@function
case2132_callee0:                       ; @case2132_callee0
; %bb.0:                                ; %v43
	s_wait_loadcnt_dscnt 0x0
	s_wait_kmcnt 0x0
	s_mov_b32 s0, s33
	s_mov_b32 s33, s32
	s_or_saveexec_b32 s1, -1
	scratch_store_b32 off, v40, s33 nv      ; 4-byte Folded Spill
	s_wait_xcnt 0x0
	s_mov_b32 exec_lo, s1
	v_writelane_b32 v40, s0, 3
	s_add_co_i32 s32, s32, 16
	v_writelane_b32 v40, s4, 0
	v_writelane_b32 v40, s30, 1
	v_writelane_b32 v40, s31, 2
	s_mov_b32 s4, exec_lo
	v_cmpx_ne_u32_e32 0, v2
	s_cbranch_execz .LBB0_2
; %bb.1:                                ; %v48
	s_mov_b64 s[0:1], case2132_callee0@abs64
	s_delay_alu instid0(SALU_CYCLE_1)
	s_swap_pc_i64 s[30:31], s[0:1]
.LBB0_2:                                ; %v49
	s_or_b32 exec_lo, exec_lo, s4
	v_readlane_b32 s30, v40, 1
	v_mov_b32_e32 v0, 0
	v_readlane_b32 s31, v40, 2
	v_readlane_b32 s4, v40, 0
	s_mov_b32 s32, s33
	v_readlane_b32 s0, v40, 3
	s_or_saveexec_b32 s1, -1
	scratch_load_b32 v40, off, s33 nv       ; 4-byte Folded Reload
	s_wait_xcnt 0x0
	s_mov_b32 exec_lo, s1
	s_mov_b32 s33, s0
	s_wait_loadcnt 0x0
	s_set_pc_i64 s[30:31]
.Lfunc_end0:
	.size	case2132_callee0, .Lfunc_end0-case2132_callee0
                                        ; -- End function
	.set .Lcase2132_callee0.num_vgpr, 41
	.set .Lcase2132_callee0.num_agpr, 0
	.set .Lcase2132_callee0.numbered_sgpr, 34
	.set .Lcase2132_callee0.num_named_barrier, 0
	.set .Lcase2132_callee0.private_seg_size, 16
	.set .Lcase2132_callee0.uses_vcc, 1
	.set .Lcase2132_callee0.uses_flat_scratch, 0
	.set .Lcase2132_callee0.has_dyn_sized_stack, 0
	.set .Lcase2132_callee0.has_recursion, 1
	.set .Lcase2132_callee0.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 188
; TotalNumSgprs: 36
; NumVgprs: 41
; ScratchSize: 16
; MemoryBound: 0
	.text
	.hidden	case2132_callee1                ; -- Begin function case2132_callee1
	.globl	case2132_callee1
	.p2align	7
	.type	case2132_callee1,@function
case2132_callee1:                       ; @case2132_callee1
; %bb.0:                                ; %v40
	s_wait_loadcnt_dscnt 0x0
	s_wait_kmcnt 0x0
	s_mov_b32 s0, s33
	s_mov_b32 s33, s32
	s_or_saveexec_b32 s1, -1
	scratch_store_b32 off, v41, s33 offset:20 nv ; 4-byte Folded Spill
	s_wait_xcnt 0x0
	s_mov_b32 exec_lo, s1
	v_writelane_b32 v41, s0, 3
	s_add_co_i32 s32, s32, 32
	scratch_store_b32 off, v40, s33 nv      ; 4-byte Folded Spill
	v_writelane_b32 v41, s4, 0
	v_writelane_b32 v41, s30, 1
	v_writelane_b32 v41, s31, 2
	v_dual_mov_b32 v2, v1 :: v_dual_mov_b32 v3, v0
	s_add_co_i32 s2, s33, 4
	s_mov_b64 s[0:1], case2132_callee0@abs64
	v_mov_b32_e32 v1, s2
	s_delay_alu instid0(VALU_DEP_2)
	v_swap_b32 v0, v2
	s_swap_pc_i64 s[30:31], s[0:1]
	scratch_load_b32 v40, off, s33 nv       ; 4-byte Folded Reload
	v_readlane_b32 s30, v41, 1
	v_mov_b32_e32 v0, 0
	v_readlane_b32 s31, v41, 2
	v_readlane_b32 s4, v41, 0
	s_mov_b32 s32, s33
	v_readlane_b32 s0, v41, 3
	s_wait_xcnt 0x0
	s_or_saveexec_b32 s1, -1
	scratch_load_b32 v41, off, s33 offset:20 nv ; 4-byte Folded Reload
	s_wait_xcnt 0x0
	s_mov_b32 exec_lo, s1
	s_mov_b32 s33, s0
	s_wait_loadcnt 0x0
	s_set_pc_i64 s[30:31]
.Lfunc_end1:
	.size	case2132_callee1, .Lfunc_end1-case2132_callee1
                                        ; -- End function
	.set .Lcase2132_callee1.num_vgpr, max(42, .Lcase2132_callee0.num_vgpr)
	.set .Lcase2132_callee1.num_agpr, max(0, .Lcase2132_callee0.num_agpr)
	.set .Lcase2132_callee1.numbered_sgpr, max(34, .Lcase2132_callee0.numbered_sgpr)
	.set .Lcase2132_callee1.num_named_barrier, max(0, .Lcase2132_callee0.num_named_barrier)
	.set .Lcase2132_callee1.private_seg_size, 32+max(.Lcase2132_callee0.private_seg_size)
	.set .Lcase2132_callee1.uses_vcc, or(1, .Lcase2132_callee0.uses_vcc)
	.set .Lcase2132_callee1.uses_flat_scratch, or(0, .Lcase2132_callee0.uses_flat_scratch)
	.set .Lcase2132_callee1.has_dyn_sized_stack, or(0, .Lcase2132_callee0.has_dyn_sized_stack)
	.set .Lcase2132_callee1.has_recursion, or(1, .Lcase2132_callee0.has_recursion)
	.set .Lcase2132_callee1.has_indirect_call, or(0, .Lcase2132_callee0.has_indirect_call)
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 220
; TotalNumSgprs: 36
; NumVgprs: 42
; ScratchSize: 48
; MemoryBound: 0
	.text
	.globl	case2132_main                   ; -- Begin function case2132_main
	.p2align	7
	.type	case2132_main,@function
case2132_main:                          ; @case2132_main
; %bb.0:                                ; %v187
	s_wait_loadcnt_dscnt 0x0
	s_wait_kmcnt 0x0
	s_mov_b32 s33, s32
	s_xor_saveexec_b32 s0, -1
	s_clause 0x3e                           ; 252-byte Folded Spill
	scratch_store_b32 off, v0, s33 offset:8208 nv
	; meta instruction
	scratch_store_b32 off, v1, s33 offset:8212 nv
	; meta instruction
	scratch_store_b32 off, v2, s33 offset:8216 nv
	; meta instruction
	scratch_store_b32 off, v3, s33 offset:8220 nv
	; meta instruction
	scratch_store_b32 off, v4, s33 offset:8224 nv
	; meta instruction
	scratch_store_b32 off, v5, s33 offset:8228 nv
	; meta instruction
	scratch_store_b32 off, v6, s33 offset:8232 nv
	; meta instruction
	scratch_store_b32 off, v7, s33 offset:8236 nv
	; meta instruction
	scratch_store_b32 off, v8, s33 offset:8240 nv
	; meta instruction
	scratch_store_b32 off, v9, s33 offset:8244 nv
	; meta instruction
	scratch_store_b32 off, v10, s33 offset:8248 nv
	; meta instruction
	scratch_store_b32 off, v11, s33 offset:8252 nv
	; meta instruction
	scratch_store_b32 off, v12, s33 offset:8256 nv
	; meta instruction
	scratch_store_b32 off, v13, s33 offset:8260 nv
	; meta instruction
	scratch_store_b32 off, v14, s33 offset:8264 nv
	; meta instruction
	scratch_store_b32 off, v15, s33 offset:8268 nv
	; meta instruction
	scratch_store_b32 off, v16, s33 offset:8272 nv
	; meta instruction
	scratch_store_b32 off, v17, s33 offset:8276 nv
	; meta instruction
	scratch_store_b32 off, v18, s33 offset:8280 nv
	; meta instruction
	scratch_store_b32 off, v19, s33 offset:8284 nv
	; meta instruction
	scratch_store_b32 off, v20, s33 offset:8288 nv
	; meta instruction
	scratch_store_b32 off, v21, s33 offset:8292 nv
	; meta instruction
	scratch_store_b32 off, v22, s33 offset:8296 nv
	; meta instruction
	scratch_store_b32 off, v23, s33 offset:8300 nv
	; meta instruction
	scratch_store_b32 off, v24, s33 offset:8304 nv
	; meta instruction
	scratch_store_b32 off, v25, s33 offset:8308 nv
	; meta instruction
	scratch_store_b32 off, v26, s33 offset:8312 nv
	; meta instruction
	scratch_store_b32 off, v27, s33 offset:8316 nv
	; meta instruction
	scratch_store_b32 off, v28, s33 offset:8320 nv
	; meta instruction
	scratch_store_b32 off, v29, s33 offset:8324 nv
	; meta instruction
	scratch_store_b32 off, v30, s33 offset:8328 nv
	; meta instruction
	scratch_store_b32 off, v31, s33 offset:8332 nv
	; meta instruction
	scratch_store_b32 off, v32, s33 offset:8336 nv
	; meta instruction
	scratch_store_b32 off, v33, s33 offset:8340 nv
	; meta instruction
	scratch_store_b32 off, v34, s33 offset:8344 nv
	; meta instruction
	scratch_store_b32 off, v35, s33 offset:8348 nv
	; meta instruction
	scratch_store_b32 off, v36, s33 offset:8352 nv
	; meta instruction
	scratch_store_b32 off, v37, s33 offset:8356 nv
	; meta instruction
	scratch_store_b32 off, v38, s33 offset:8360 nv
	; meta instruction
	scratch_store_b32 off, v39, s33 offset:8364 nv
	; meta instruction
	scratch_store_b32 off, v48, s33 offset:8372 nv
	; meta instruction
	scratch_store_b32 off, v49, s33 offset:8376 nv
	; meta instruction
	scratch_store_b32 off, v50, s33 offset:8380 nv
	; meta instruction
	scratch_store_b32 off, v51, s33 offset:8384 nv
	; meta instruction
	scratch_store_b32 off, v52, s33 offset:8388 nv
	; meta instruction
	scratch_store_b32 off, v53, s33 offset:8392 nv
	; meta instruction
	scratch_store_b32 off, v54, s33 offset:8396 nv
	; meta instruction
	scratch_store_b32 off, v55, s33 offset:8400 nv
	; meta instruction
	scratch_store_b32 off, v64, s33 offset:8404 nv
	; meta instruction
	scratch_store_b32 off, v65, s33 offset:8408 nv
	; meta instruction
	scratch_store_b32 off, v66, s33 offset:8412 nv
	; meta instruction
	scratch_store_b32 off, v67, s33 offset:8416 nv
	; meta instruction
	scratch_store_b32 off, v68, s33 offset:8420 nv
	; meta instruction
	scratch_store_b32 off, v69, s33 offset:8424 nv
	; meta instruction
	scratch_store_b32 off, v70, s33 offset:8428 nv
	; meta instruction
	scratch_store_b32 off, v71, s33 offset:8432 nv
	; meta instruction
	scratch_store_b32 off, v80, s33 offset:8436 nv
	; meta instruction
	scratch_store_b32 off, v81, s33 offset:8440 nv
	; meta instruction
	scratch_store_b32 off, v82, s33 offset:8444 nv
	; meta instruction
	scratch_store_b32 off, v83, s33 offset:8448 nv
	; meta instruction
	scratch_store_b32 off, v84, s33 offset:8452 nv
	; meta instruction
	scratch_store_b32 off, v85, s33 offset:8456 nv
	; meta instruction
	scratch_store_b32 off, v86, s33 offset:8460 nv
	s_clause 0x3e                           ; 252-byte Folded Spill
	scratch_store_b32 off, v87, s33 offset:8464 nv
	; meta instruction
	scratch_store_b32 off, v96, s33 offset:8468 nv
	; meta instruction
	scratch_store_b32 off, v97, s33 offset:8472 nv
	; meta instruction
	scratch_store_b32 off, v98, s33 offset:8476 nv
	; meta instruction
	scratch_store_b32 off, v99, s33 offset:8480 nv
	; meta instruction
	scratch_store_b32 off, v100, s33 offset:8484 nv
	; meta instruction
	scratch_store_b32 off, v101, s33 offset:8488 nv
	; meta instruction
	scratch_store_b32 off, v102, s33 offset:8492 nv
	; meta instruction
	scratch_store_b32 off, v103, s33 offset:8496 nv
	; meta instruction
	scratch_store_b32 off, v112, s33 offset:8500 nv
	; meta instruction
	scratch_store_b32 off, v113, s33 offset:8504 nv
	; meta instruction
	scratch_store_b32 off, v114, s33 offset:8508 nv
	; meta instruction
	scratch_store_b32 off, v115, s33 offset:8512 nv
	; meta instruction
	scratch_store_b32 off, v116, s33 offset:8516 nv
	; meta instruction
	scratch_store_b32 off, v117, s33 offset:8520 nv
	; meta instruction
	scratch_store_b32 off, v118, s33 offset:8524 nv
	; meta instruction
	scratch_store_b32 off, v119, s33 offset:8528 nv
	; meta instruction
	scratch_store_b32 off, v128, s33 offset:8532 nv
	; meta instruction
	scratch_store_b32 off, v129, s33 offset:8536 nv
	; meta instruction
	scratch_store_b32 off, v130, s33 offset:8540 nv
	; meta instruction
	scratch_store_b32 off, v131, s33 offset:8544 nv
	; meta instruction
	scratch_store_b32 off, v132, s33 offset:8548 nv
	; meta instruction
	scratch_store_b32 off, v133, s33 offset:8552 nv
	; meta instruction
	scratch_store_b32 off, v134, s33 offset:8556 nv
	; meta instruction
	scratch_store_b32 off, v135, s33 offset:8560 nv
	; meta instruction
	scratch_store_b32 off, v144, s33 offset:8564 nv
	; meta instruction
	scratch_store_b32 off, v145, s33 offset:8568 nv
	; meta instruction
	scratch_store_b32 off, v146, s33 offset:8572 nv
	; meta instruction
	scratch_store_b32 off, v147, s33 offset:8576 nv
	; meta instruction
	scratch_store_b32 off, v148, s33 offset:8580 nv
	; meta instruction
	scratch_store_b32 off, v149, s33 offset:8584 nv
	; meta instruction
	scratch_store_b32 off, v150, s33 offset:8588 nv
	; meta instruction
	scratch_store_b32 off, v151, s33 offset:8592 nv
	; meta instruction
	scratch_store_b32 off, v160, s33 offset:8596 nv
	; meta instruction
	scratch_store_b32 off, v161, s33 offset:8600 nv
	; meta instruction
	scratch_store_b32 off, v162, s33 offset:8604 nv
	; meta instruction
	scratch_store_b32 off, v163, s33 offset:8608 nv
	; meta instruction
	scratch_store_b32 off, v164, s33 offset:8612 nv
	; meta instruction
	scratch_store_b32 off, v165, s33 offset:8616 nv
	; meta instruction
	scratch_store_b32 off, v166, s33 offset:8620 nv
	; meta instruction
	scratch_store_b32 off, v167, s33 offset:8624 nv
	; meta instruction
	scratch_store_b32 off, v176, s33 offset:8628 nv
	; meta instruction
	scratch_store_b32 off, v177, s33 offset:8632 nv
	; meta instruction
	scratch_store_b32 off, v178, s33 offset:8636 nv
	; meta instruction
	scratch_store_b32 off, v179, s33 offset:8640 nv
	; meta instruction
	scratch_store_b32 off, v180, s33 offset:8644 nv
	; meta instruction
	scratch_store_b32 off, v181, s33 offset:8648 nv
	; meta instruction
	scratch_store_b32 off, v182, s33 offset:8652 nv
	; meta instruction
	scratch_store_b32 off, v183, s33 offset:8656 nv
	; meta instruction
	scratch_store_b32 off, v192, s33 offset:8660 nv
	; meta instruction
	scratch_store_b32 off, v193, s33 offset:8664 nv
	; meta instruction
	scratch_store_b32 off, v194, s33 offset:8668 nv
	; meta instruction
	scratch_store_b32 off, v195, s33 offset:8672 nv
	; meta instruction
	scratch_store_b32 off, v196, s33 offset:8676 nv
	; meta instruction
	scratch_store_b32 off, v197, s33 offset:8680 nv
	; meta instruction
	scratch_store_b32 off, v198, s33 offset:8684 nv
	; meta instruction
	scratch_store_b32 off, v199, s33 offset:8688 nv
	; meta instruction
	scratch_store_b32 off, v208, s33 offset:8692 nv
	; meta instruction
	scratch_store_b32 off, v209, s33 offset:8696 nv
	; meta instruction
	scratch_store_b32 off, v210, s33 offset:8700 nv
	; meta instruction
	scratch_store_b32 off, v211, s33 offset:8704 nv
	; meta instruction
	scratch_store_b32 off, v212, s33 offset:8708 nv
	; meta instruction
	scratch_store_b32 off, v213, s33 offset:8712 nv
	s_clause 0x3e                           ; 252-byte Folded Spill
	scratch_store_b32 off, v214, s33 offset:8716 nv
	; meta instruction
	scratch_store_b32 off, v215, s33 offset:8720 nv
	; meta instruction
	scratch_store_b32 off, v224, s33 offset:8724 nv
	; meta instruction
	scratch_store_b32 off, v225, s33 offset:8728 nv
	; meta instruction
	scratch_store_b32 off, v226, s33 offset:8732 nv
	; meta instruction
	scratch_store_b32 off, v227, s33 offset:8736 nv
	; meta instruction
	scratch_store_b32 off, v228, s33 offset:8740 nv
	; meta instruction
	scratch_store_b32 off, v229, s33 offset:8744 nv
	; meta instruction
	scratch_store_b32 off, v230, s33 offset:8748 nv
	; meta instruction
	scratch_store_b32 off, v231, s33 offset:8752 nv
	; meta instruction
	scratch_store_b32 off, v240, s33 offset:8756 nv
	; meta instruction
	scratch_store_b32 off, v241, s33 offset:8760 nv
	; meta instruction
	scratch_store_b32 off, v242, s33 offset:8764 nv
	; meta instruction
	scratch_store_b32 off, v243, s33 offset:8768 nv
	; meta instruction
	scratch_store_b32 off, v244, s33 offset:8772 nv
	; meta instruction
	scratch_store_b32 off, v245, s33 offset:8776 nv
	; meta instruction
	scratch_store_b32 off, v246, s33 offset:8780 nv
	; meta instruction
	scratch_store_b32 off, v247, s33 offset:8784 nv
	; meta instruction
	s_set_vgpr_msb 4                        ;  msbs: dst=0 src0=0 src1=1 src2=0
	scratch_store_b32 off, v0 /*v256*/, s33 offset:8788 nv
	; meta instruction
	scratch_store_b32 off, v1 /*v257*/, s33 offset:8792 nv
	; meta instruction
	scratch_store_b32 off, v2 /*v258*/, s33 offset:8796 nv
	; meta instruction
	scratch_store_b32 off, v3 /*v259*/, s33 offset:8800 nv
	; meta instruction
	scratch_store_b32 off, v4 /*v260*/, s33 offset:8804 nv
	; meta instruction
	scratch_store_b32 off, v5 /*v261*/, s33 offset:8808 nv
	; meta instruction
	scratch_store_b32 off, v6 /*v262*/, s33 offset:8812 nv
	; meta instruction
	scratch_store_b32 off, v7 /*v263*/, s33 offset:8816 nv
	; meta instruction
	scratch_store_b32 off, v8 /*v264*/, s33 offset:8820 nv
	; meta instruction
	scratch_store_b32 off, v9 /*v265*/, s33 offset:8824 nv
	; meta instruction
	scratch_store_b32 off, v10 /*v266*/, s33 offset:8828 nv
	; meta instruction
	scratch_store_b32 off, v11 /*v267*/, s33 offset:8832 nv
	; meta instruction
	scratch_store_b32 off, v12 /*v268*/, s33 offset:8836 nv
	; meta instruction
	scratch_store_b32 off, v13 /*v269*/, s33 offset:8840 nv
	; meta instruction
	scratch_store_b32 off, v14 /*v270*/, s33 offset:8844 nv
	; meta instruction
	scratch_store_b32 off, v15 /*v271*/, s33 offset:8848 nv
	; meta instruction
	scratch_store_b32 off, v16 /*v272*/, s33 offset:8852 nv
	; meta instruction
	scratch_store_b32 off, v17 /*v273*/, s33 offset:8856 nv
	; meta instruction
	scratch_store_b32 off, v18 /*v274*/, s33 offset:8860 nv
	; meta instruction
	scratch_store_b32 off, v19 /*v275*/, s33 offset:8864 nv
	; meta instruction
	scratch_store_b32 off, v20 /*v276*/, s33 offset:8868 nv
	; meta instruction
	scratch_store_b32 off, v21 /*v277*/, s33 offset:8872 nv
	; meta instruction
	scratch_store_b32 off, v22 /*v278*/, s33 offset:8876 nv
	; meta instruction
	scratch_store_b32 off, v23 /*v279*/, s33 offset:8880 nv
	; meta instruction
	scratch_store_b32 off, v24 /*v280*/, s33 offset:8884 nv
	; meta instruction
	scratch_store_b32 off, v25 /*v281*/, s33 offset:8888 nv
	; meta instruction
	scratch_store_b32 off, v26 /*v282*/, s33 offset:8892 nv
	; meta instruction
	scratch_store_b32 off, v27 /*v283*/, s33 offset:8896 nv
	; meta instruction
	scratch_store_b32 off, v28 /*v284*/, s33 offset:8900 nv
	; meta instruction
	scratch_store_b32 off, v29 /*v285*/, s33 offset:8904 nv
	; meta instruction
	scratch_store_b32 off, v30 /*v286*/, s33 offset:8908 nv
	; meta instruction
	scratch_store_b32 off, v31 /*v287*/, s33 offset:8912 nv
	; meta instruction
	scratch_store_b32 off, v32 /*v288*/, s33 offset:8916 nv
	; meta instruction
	scratch_store_b32 off, v33 /*v289*/, s33 offset:8920 nv
	; meta instruction
	scratch_store_b32 off, v34 /*v290*/, s33 offset:8924 nv
	; meta instruction
	scratch_store_b32 off, v35 /*v291*/, s33 offset:8928 nv
	; meta instruction
	scratch_store_b32 off, v36 /*v292*/, s33 offset:8932 nv
	; meta instruction
	scratch_store_b32 off, v37 /*v293*/, s33 offset:8936 nv
	; meta instruction
	scratch_store_b32 off, v38 /*v294*/, s33 offset:8940 nv
	; meta instruction
	scratch_store_b32 off, v39 /*v295*/, s33 offset:8944 nv
	; meta instruction
	scratch_store_b32 off, v40 /*v296*/, s33 offset:8948 nv
	; meta instruction
	scratch_store_b32 off, v41 /*v297*/, s33 offset:8952 nv
	; meta instruction
	scratch_store_b32 off, v42 /*v298*/, s33 offset:8956 nv
	; meta instruction
	scratch_store_b32 off, v43 /*v299*/, s33 offset:8960 nv
	; meta instruction
	scratch_store_b32 off, v44 /*v300*/, s33 offset:8964 nv
	s_clause 0x3e                           ; 252-byte Folded Spill
	scratch_store_b32 off, v45 /*v301*/, s33 offset:8968 nv
	; meta instruction
	scratch_store_b32 off, v46 /*v302*/, s33 offset:8972 nv
	; meta instruction
	scratch_store_b32 off, v47 /*v303*/, s33 offset:8976 nv
	; meta instruction
	scratch_store_b32 off, v48 /*v304*/, s33 offset:8980 nv
	; meta instruction
	scratch_store_b32 off, v49 /*v305*/, s33 offset:8984 nv
	; meta instruction
	scratch_store_b32 off, v50 /*v306*/, s33 offset:8988 nv
	; meta instruction
	scratch_store_b32 off, v51 /*v307*/, s33 offset:8992 nv
	; meta instruction
	scratch_store_b32 off, v52 /*v308*/, s33 offset:8996 nv
	; meta instruction
	scratch_store_b32 off, v53 /*v309*/, s33 offset:9000 nv
	; meta instruction
	scratch_store_b32 off, v54 /*v310*/, s33 offset:9004 nv
	; meta instruction
	scratch_store_b32 off, v55 /*v311*/, s33 offset:9008 nv
	; meta instruction
	scratch_store_b32 off, v56 /*v312*/, s33 offset:9012 nv
	; meta instruction
	scratch_store_b32 off, v57 /*v313*/, s33 offset:9016 nv
	; meta instruction
	scratch_store_b32 off, v58 /*v314*/, s33 offset:9020 nv
	; meta instruction
	scratch_store_b32 off, v59 /*v315*/, s33 offset:9024 nv
	; meta instruction
	scratch_store_b32 off, v60 /*v316*/, s33 offset:9028 nv
	; meta instruction
	scratch_store_b32 off, v61 /*v317*/, s33 offset:9032 nv
	; meta instruction
	scratch_store_b32 off, v62 /*v318*/, s33 offset:9036 nv
	; meta instruction
	scratch_store_b32 off, v63 /*v319*/, s33 offset:9040 nv
	; meta instruction
	scratch_store_b32 off, v64 /*v320*/, s33 offset:9044 nv
	; meta instruction
	scratch_store_b32 off, v65 /*v321*/, s33 offset:9048 nv
	; meta instruction
	scratch_store_b32 off, v66 /*v322*/, s33 offset:9052 nv
	; meta instruction
	scratch_store_b32 off, v67 /*v323*/, s33 offset:9056 nv
	; meta instruction
	scratch_store_b32 off, v68 /*v324*/, s33 offset:9060 nv
	; meta instruction
	scratch_store_b32 off, v69 /*v325*/, s33 offset:9064 nv
	; meta instruction
	scratch_store_b32 off, v70 /*v326*/, s33 offset:9068 nv
	; meta instruction
	scratch_store_b32 off, v71 /*v327*/, s33 offset:9072 nv
	; meta instruction
	scratch_store_b32 off, v72 /*v328*/, s33 offset:9076 nv
	; meta instruction
	scratch_store_b32 off, v73 /*v329*/, s33 offset:9080 nv
	; meta instruction
	scratch_store_b32 off, v74 /*v330*/, s33 offset:9084 nv
	; meta instruction
	scratch_store_b32 off, v75 /*v331*/, s33 offset:9088 nv
	; meta instruction
	scratch_store_b32 off, v76 /*v332*/, s33 offset:9092 nv
	; meta instruction
	scratch_store_b32 off, v77 /*v333*/, s33 offset:9096 nv
	; meta instruction
	scratch_store_b32 off, v78 /*v334*/, s33 offset:9100 nv
	; meta instruction
	scratch_store_b32 off, v79 /*v335*/, s33 offset:9104 nv
	; meta instruction
	scratch_store_b32 off, v80 /*v336*/, s33 offset:9108 nv
	; meta instruction
	scratch_store_b32 off, v81 /*v337*/, s33 offset:9112 nv
	; meta instruction
	scratch_store_b32 off, v82 /*v338*/, s33 offset:9116 nv
	; meta instruction
	scratch_store_b32 off, v83 /*v339*/, s33 offset:9120 nv
	; meta instruction
	scratch_store_b32 off, v84 /*v340*/, s33 offset:9124 nv
	; meta instruction
	scratch_store_b32 off, v85 /*v341*/, s33 offset:9128 nv
	; meta instruction
	scratch_store_b32 off, v86 /*v342*/, s33 offset:9132 nv
	; meta instruction
	scratch_store_b32 off, v87 /*v343*/, s33 offset:9136 nv
	; meta instruction
	scratch_store_b32 off, v88 /*v344*/, s33 offset:9140 nv
	; meta instruction
	scratch_store_b32 off, v89 /*v345*/, s33 offset:9144 nv
	; meta instruction
	scratch_store_b32 off, v90 /*v346*/, s33 offset:9148 nv
	; meta instruction
	scratch_store_b32 off, v91 /*v347*/, s33 offset:9152 nv
	; meta instruction
	scratch_store_b32 off, v92 /*v348*/, s33 offset:9156 nv
	; meta instruction
	scratch_store_b32 off, v93 /*v349*/, s33 offset:9160 nv
	; meta instruction
	scratch_store_b32 off, v94 /*v350*/, s33 offset:9164 nv
	; meta instruction
	scratch_store_b32 off, v95 /*v351*/, s33 offset:9168 nv
	; meta instruction
	scratch_store_b32 off, v96 /*v352*/, s33 offset:9172 nv
	; meta instruction
	scratch_store_b32 off, v97 /*v353*/, s33 offset:9176 nv
	; meta instruction
	scratch_store_b32 off, v98 /*v354*/, s33 offset:9180 nv
	; meta instruction
	scratch_store_b32 off, v99 /*v355*/, s33 offset:9184 nv
	; meta instruction
	scratch_store_b32 off, v100 /*v356*/, s33 offset:9188 nv
	; meta instruction
	scratch_store_b32 off, v101 /*v357*/, s33 offset:9192 nv
	; meta instruction
	scratch_store_b32 off, v102 /*v358*/, s33 offset:9196 nv
	; meta instruction
	scratch_store_b32 off, v103 /*v359*/, s33 offset:9200 nv
	; meta instruction
	scratch_store_b32 off, v104 /*v360*/, s33 offset:9204 nv
	; meta instruction
	scratch_store_b32 off, v105 /*v361*/, s33 offset:9208 nv
	; meta instruction
	scratch_store_b32 off, v106 /*v362*/, s33 offset:9212 nv
	; meta instruction
	scratch_store_b32 off, v107 /*v363*/, s33 offset:9216 nv
	s_clause 0x3e                           ; 252-byte Folded Spill
	scratch_store_b32 off, v108 /*v364*/, s33 offset:9220 nv
	; meta instruction
	scratch_store_b32 off, v109 /*v365*/, s33 offset:9224 nv
	; meta instruction
	scratch_store_b32 off, v110 /*v366*/, s33 offset:9228 nv
	; meta instruction
	scratch_store_b32 off, v111 /*v367*/, s33 offset:9232 nv
	; meta instruction
	scratch_store_b32 off, v112 /*v368*/, s33 offset:9236 nv
	; meta instruction
	scratch_store_b32 off, v113 /*v369*/, s33 offset:9240 nv
	; meta instruction
	scratch_store_b32 off, v114 /*v370*/, s33 offset:9244 nv
	; meta instruction
	scratch_store_b32 off, v115 /*v371*/, s33 offset:9248 nv
	; meta instruction
	scratch_store_b32 off, v116 /*v372*/, s33 offset:9252 nv
	; meta instruction
	scratch_store_b32 off, v117 /*v373*/, s33 offset:9256 nv
	; meta instruction
	scratch_store_b32 off, v118 /*v374*/, s33 offset:9260 nv
	; meta instruction
	scratch_store_b32 off, v119 /*v375*/, s33 offset:9264 nv
	; meta instruction
	scratch_store_b32 off, v120 /*v376*/, s33 offset:9268 nv
	; meta instruction
	scratch_store_b32 off, v121 /*v377*/, s33 offset:9272 nv
	; meta instruction
	scratch_store_b32 off, v122 /*v378*/, s33 offset:9276 nv
	; meta instruction
	scratch_store_b32 off, v123 /*v379*/, s33 offset:9280 nv
	; meta instruction
	scratch_store_b32 off, v124 /*v380*/, s33 offset:9284 nv
	; meta instruction
	scratch_store_b32 off, v125 /*v381*/, s33 offset:9288 nv
	; meta instruction
	scratch_store_b32 off, v126 /*v382*/, s33 offset:9292 nv
	; meta instruction
	scratch_store_b32 off, v127 /*v383*/, s33 offset:9296 nv
	; meta instruction
	scratch_store_b32 off, v128 /*v384*/, s33 offset:9300 nv
	; meta instruction
	scratch_store_b32 off, v129 /*v385*/, s33 offset:9304 nv
	; meta instruction
	scratch_store_b32 off, v130 /*v386*/, s33 offset:9308 nv
	; meta instruction
	scratch_store_b32 off, v131 /*v387*/, s33 offset:9312 nv
	; meta instruction
	scratch_store_b32 off, v132 /*v388*/, s33 offset:9316 nv
	; meta instruction
	scratch_store_b32 off, v133 /*v389*/, s33 offset:9320 nv
	; meta instruction
	scratch_store_b32 off, v134 /*v390*/, s33 offset:9324 nv
	; meta instruction
	scratch_store_b32 off, v135 /*v391*/, s33 offset:9328 nv
	; meta instruction
	scratch_store_b32 off, v136 /*v392*/, s33 offset:9332 nv
	; meta instruction
	scratch_store_b32 off, v137 /*v393*/, s33 offset:9336 nv
	; meta instruction
	scratch_store_b32 off, v138 /*v394*/, s33 offset:9340 nv
	; meta instruction
	scratch_store_b32 off, v139 /*v395*/, s33 offset:9344 nv
	; meta instruction
	scratch_store_b32 off, v140 /*v396*/, s33 offset:9348 nv
	; meta instruction
	scratch_store_b32 off, v141 /*v397*/, s33 offset:9352 nv
	; meta instruction
	scratch_store_b32 off, v142 /*v398*/, s33 offset:9356 nv
	; meta instruction
	scratch_store_b32 off, v143 /*v399*/, s33 offset:9360 nv
	; meta instruction
	scratch_store_b32 off, v144 /*v400*/, s33 offset:9364 nv
	; meta instruction
	scratch_store_b32 off, v145 /*v401*/, s33 offset:9368 nv
	; meta instruction
	scratch_store_b32 off, v146 /*v402*/, s33 offset:9372 nv
	; meta instruction
	scratch_store_b32 off, v147 /*v403*/, s33 offset:9376 nv
	; meta instruction
	scratch_store_b32 off, v148 /*v404*/, s33 offset:9380 nv
	; meta instruction
	scratch_store_b32 off, v149 /*v405*/, s33 offset:9384 nv
	; meta instruction
	scratch_store_b32 off, v150 /*v406*/, s33 offset:9388 nv
	; meta instruction
	scratch_store_b32 off, v151 /*v407*/, s33 offset:9392 nv
	; meta instruction
	scratch_store_b32 off, v152 /*v408*/, s33 offset:9396 nv
	; meta instruction
	scratch_store_b32 off, v153 /*v409*/, s33 offset:9400 nv
	; meta instruction
	scratch_store_b32 off, v154 /*v410*/, s33 offset:9404 nv
	; meta instruction
	scratch_store_b32 off, v155 /*v411*/, s33 offset:9408 nv
	; meta instruction
	scratch_store_b32 off, v156 /*v412*/, s33 offset:9412 nv
	; meta instruction
	scratch_store_b32 off, v157 /*v413*/, s33 offset:9416 nv
	; meta instruction
	scratch_store_b32 off, v158 /*v414*/, s33 offset:9420 nv
	; meta instruction
	scratch_store_b32 off, v159 /*v415*/, s33 offset:9424 nv
	; meta instruction
	scratch_store_b32 off, v160 /*v416*/, s33 offset:9428 nv
	; meta instruction
	scratch_store_b32 off, v161 /*v417*/, s33 offset:9432 nv
	; meta instruction
	scratch_store_b32 off, v162 /*v418*/, s33 offset:9436 nv
	; meta instruction
	scratch_store_b32 off, v163 /*v419*/, s33 offset:9440 nv
	; meta instruction
	scratch_store_b32 off, v164 /*v420*/, s33 offset:9444 nv
	; meta instruction
	scratch_store_b32 off, v165 /*v421*/, s33 offset:9448 nv
	; meta instruction
	scratch_store_b32 off, v166 /*v422*/, s33 offset:9452 nv
	; meta instruction
	scratch_store_b32 off, v167 /*v423*/, s33 offset:9456 nv
	; meta instruction
	scratch_store_b32 off, v168 /*v424*/, s33 offset:9460 nv
	; meta instruction
	scratch_store_b32 off, v169 /*v425*/, s33 offset:9464 nv
	; meta instruction
	scratch_store_b32 off, v170 /*v426*/, s33 offset:9468 nv
	s_clause 0x3e                           ; 252-byte Folded Spill
	scratch_store_b32 off, v171 /*v427*/, s33 offset:9472 nv
	; meta instruction
	scratch_store_b32 off, v172 /*v428*/, s33 offset:9476 nv
	; meta instruction
	scratch_store_b32 off, v173 /*v429*/, s33 offset:9480 nv
	; meta instruction
	scratch_store_b32 off, v174 /*v430*/, s33 offset:9484 nv
	; meta instruction
	scratch_store_b32 off, v175 /*v431*/, s33 offset:9488 nv
	; meta instruction
	scratch_store_b32 off, v176 /*v432*/, s33 offset:9492 nv
	; meta instruction
	scratch_store_b32 off, v177 /*v433*/, s33 offset:9496 nv
	; meta instruction
	scratch_store_b32 off, v178 /*v434*/, s33 offset:9500 nv
	; meta instruction
	scratch_store_b32 off, v179 /*v435*/, s33 offset:9504 nv
	; meta instruction
	scratch_store_b32 off, v180 /*v436*/, s33 offset:9508 nv
	; meta instruction
	scratch_store_b32 off, v181 /*v437*/, s33 offset:9512 nv
	; meta instruction
	scratch_store_b32 off, v182 /*v438*/, s33 offset:9516 nv
	; meta instruction
	scratch_store_b32 off, v183 /*v439*/, s33 offset:9520 nv
	; meta instruction
	scratch_store_b32 off, v184 /*v440*/, s33 offset:9524 nv
	; meta instruction
	scratch_store_b32 off, v185 /*v441*/, s33 offset:9528 nv
	; meta instruction
	scratch_store_b32 off, v186 /*v442*/, s33 offset:9532 nv
	; meta instruction
	scratch_store_b32 off, v187 /*v443*/, s33 offset:9536 nv
	; meta instruction
	scratch_store_b32 off, v188 /*v444*/, s33 offset:9540 nv
	; meta instruction
	scratch_store_b32 off, v189 /*v445*/, s33 offset:9544 nv
	; meta instruction
	scratch_store_b32 off, v190 /*v446*/, s33 offset:9548 nv
	; meta instruction
	scratch_store_b32 off, v191 /*v447*/, s33 offset:9552 nv
	; meta instruction
	scratch_store_b32 off, v192 /*v448*/, s33 offset:9556 nv
	; meta instruction
	scratch_store_b32 off, v193 /*v449*/, s33 offset:9560 nv
	; meta instruction
	scratch_store_b32 off, v194 /*v450*/, s33 offset:9564 nv
	; meta instruction
	scratch_store_b32 off, v195 /*v451*/, s33 offset:9568 nv
	; meta instruction
	scratch_store_b32 off, v196 /*v452*/, s33 offset:9572 nv
	; meta instruction
	scratch_store_b32 off, v197 /*v453*/, s33 offset:9576 nv
	; meta instruction
	scratch_store_b32 off, v198 /*v454*/, s33 offset:9580 nv
	; meta instruction
	scratch_store_b32 off, v199 /*v455*/, s33 offset:9584 nv
	; meta instruction
	scratch_store_b32 off, v200 /*v456*/, s33 offset:9588 nv
	; meta instruction
	scratch_store_b32 off, v201 /*v457*/, s33 offset:9592 nv
	; meta instruction
	scratch_store_b32 off, v202 /*v458*/, s33 offset:9596 nv
	; meta instruction
	scratch_store_b32 off, v203 /*v459*/, s33 offset:9600 nv
	; meta instruction
	scratch_store_b32 off, v204 /*v460*/, s33 offset:9604 nv
	; meta instruction
	scratch_store_b32 off, v205 /*v461*/, s33 offset:9608 nv
	; meta instruction
	scratch_store_b32 off, v206 /*v462*/, s33 offset:9612 nv
	; meta instruction
	scratch_store_b32 off, v207 /*v463*/, s33 offset:9616 nv
	; meta instruction
	scratch_store_b32 off, v208 /*v464*/, s33 offset:9620 nv
	; meta instruction
	scratch_store_b32 off, v209 /*v465*/, s33 offset:9624 nv
	; meta instruction
	scratch_store_b32 off, v210 /*v466*/, s33 offset:9628 nv
	; meta instruction
	scratch_store_b32 off, v211 /*v467*/, s33 offset:9632 nv
	; meta instruction
	scratch_store_b32 off, v212 /*v468*/, s33 offset:9636 nv
	; meta instruction
	scratch_store_b32 off, v213 /*v469*/, s33 offset:9640 nv
	; meta instruction
	scratch_store_b32 off, v214 /*v470*/, s33 offset:9644 nv
	; meta instruction
	scratch_store_b32 off, v215 /*v471*/, s33 offset:9648 nv
	; meta instruction
	scratch_store_b32 off, v216 /*v472*/, s33 offset:9652 nv
	; meta instruction
	scratch_store_b32 off, v217 /*v473*/, s33 offset:9656 nv
	; meta instruction
	scratch_store_b32 off, v218 /*v474*/, s33 offset:9660 nv
	; meta instruction
	scratch_store_b32 off, v219 /*v475*/, s33 offset:9664 nv
	; meta instruction
	scratch_store_b32 off, v220 /*v476*/, s33 offset:9668 nv
	; meta instruction
	scratch_store_b32 off, v221 /*v477*/, s33 offset:9672 nv
	; meta instruction
	scratch_store_b32 off, v222 /*v478*/, s33 offset:9676 nv
	; meta instruction
	scratch_store_b32 off, v223 /*v479*/, s33 offset:9680 nv
	; meta instruction
	scratch_store_b32 off, v224 /*v480*/, s33 offset:9684 nv
	; meta instruction
	scratch_store_b32 off, v225 /*v481*/, s33 offset:9688 nv
	; meta instruction
	scratch_store_b32 off, v226 /*v482*/, s33 offset:9692 nv
	; meta instruction
	scratch_store_b32 off, v227 /*v483*/, s33 offset:9696 nv
	; meta instruction
	scratch_store_b32 off, v228 /*v484*/, s33 offset:9700 nv
	; meta instruction
	scratch_store_b32 off, v229 /*v485*/, s33 offset:9704 nv
	; meta instruction
	scratch_store_b32 off, v230 /*v486*/, s33 offset:9708 nv
	; meta instruction
	scratch_store_b32 off, v231 /*v487*/, s33 offset:9712 nv
	; meta instruction
	scratch_store_b32 off, v232 /*v488*/, s33 offset:9716 nv
	; meta instruction
	scratch_store_b32 off, v233 /*v489*/, s33 offset:9720 nv
	s_clause 0x3e                           ; 252-byte Folded Spill
	scratch_store_b32 off, v234 /*v490*/, s33 offset:9724 nv
	; meta instruction
	scratch_store_b32 off, v235 /*v491*/, s33 offset:9728 nv
	; meta instruction
	scratch_store_b32 off, v236 /*v492*/, s33 offset:9732 nv
	; meta instruction
	scratch_store_b32 off, v237 /*v493*/, s33 offset:9736 nv
	; meta instruction
	scratch_store_b32 off, v238 /*v494*/, s33 offset:9740 nv
	; meta instruction
	scratch_store_b32 off, v239 /*v495*/, s33 offset:9744 nv
	; meta instruction
	scratch_store_b32 off, v240 /*v496*/, s33 offset:9748 nv
	; meta instruction
	scratch_store_b32 off, v241 /*v497*/, s33 offset:9752 nv
	; meta instruction
	scratch_store_b32 off, v242 /*v498*/, s33 offset:9756 nv
	; meta instruction
	scratch_store_b32 off, v243 /*v499*/, s33 offset:9760 nv
	; meta instruction
	scratch_store_b32 off, v244 /*v500*/, s33 offset:9764 nv
	; meta instruction
	scratch_store_b32 off, v245 /*v501*/, s33 offset:9768 nv
	; meta instruction
	scratch_store_b32 off, v246 /*v502*/, s33 offset:9772 nv
	; meta instruction
	scratch_store_b32 off, v247 /*v503*/, s33 offset:9776 nv
	; meta instruction
	scratch_store_b32 off, v248 /*v504*/, s33 offset:9780 nv
	; meta instruction
	scratch_store_b32 off, v249 /*v505*/, s33 offset:9784 nv
	; meta instruction
	scratch_store_b32 off, v250 /*v506*/, s33 offset:9788 nv
	; meta instruction
	scratch_store_b32 off, v251 /*v507*/, s33 offset:9792 nv
	; meta instruction
	scratch_store_b32 off, v252 /*v508*/, s33 offset:9796 nv
	; meta instruction
	scratch_store_b32 off, v253 /*v509*/, s33 offset:9800 nv
	; meta instruction
	scratch_store_b32 off, v254 /*v510*/, s33 offset:9804 nv
	; meta instruction
	scratch_store_b32 off, v255 /*v511*/, s33 offset:9808 nv
	; meta instruction
	s_set_vgpr_msb 0x408                    ;  msbs: dst=0 src0=0 src1=2 src2=0
	scratch_store_b32 off, v0 /*v512*/, s33 offset:9812 nv
	; meta instruction
	scratch_store_b32 off, v1 /*v513*/, s33 offset:9816 nv
	; meta instruction
	scratch_store_b32 off, v2 /*v514*/, s33 offset:9820 nv
	; meta instruction
	scratch_store_b32 off, v3 /*v515*/, s33 offset:9824 nv
	; meta instruction
	scratch_store_b32 off, v4 /*v516*/, s33 offset:9828 nv
	; meta instruction
	scratch_store_b32 off, v5 /*v517*/, s33 offset:9832 nv
	; meta instruction
	scratch_store_b32 off, v6 /*v518*/, s33 offset:9836 nv
	; meta instruction
	scratch_store_b32 off, v7 /*v519*/, s33 offset:9840 nv
	; meta instruction
	scratch_store_b32 off, v8 /*v520*/, s33 offset:9844 nv
	; meta instruction
	scratch_store_b32 off, v9 /*v521*/, s33 offset:9848 nv
	; meta instruction
	scratch_store_b32 off, v10 /*v522*/, s33 offset:9852 nv
	; meta instruction
	scratch_store_b32 off, v11 /*v523*/, s33 offset:9856 nv
	; meta instruction
	scratch_store_b32 off, v12 /*v524*/, s33 offset:9860 nv
	; meta instruction
	scratch_store_b32 off, v13 /*v525*/, s33 offset:9864 nv
	; meta instruction
	scratch_store_b32 off, v14 /*v526*/, s33 offset:9868 nv
	; meta instruction
	scratch_store_b32 off, v15 /*v527*/, s33 offset:9872 nv
	; meta instruction
	scratch_store_b32 off, v16 /*v528*/, s33 offset:9876 nv
	; meta instruction
	scratch_store_b32 off, v17 /*v529*/, s33 offset:9880 nv
	; meta instruction
	scratch_store_b32 off, v18 /*v530*/, s33 offset:9884 nv
	; meta instruction
	scratch_store_b32 off, v19 /*v531*/, s33 offset:9888 nv
	; meta instruction
	scratch_store_b32 off, v20 /*v532*/, s33 offset:9892 nv
	; meta instruction
	scratch_store_b32 off, v21 /*v533*/, s33 offset:9896 nv
	; meta instruction
	scratch_store_b32 off, v22 /*v534*/, s33 offset:9900 nv
	; meta instruction
	scratch_store_b32 off, v23 /*v535*/, s33 offset:9904 nv
	; meta instruction
	scratch_store_b32 off, v24 /*v536*/, s33 offset:9908 nv
	; meta instruction
	scratch_store_b32 off, v25 /*v537*/, s33 offset:9912 nv
	; meta instruction
	scratch_store_b32 off, v26 /*v538*/, s33 offset:9916 nv
	; meta instruction
	scratch_store_b32 off, v27 /*v539*/, s33 offset:9920 nv
	; meta instruction
	scratch_store_b32 off, v28 /*v540*/, s33 offset:9924 nv
	; meta instruction
	scratch_store_b32 off, v29 /*v541*/, s33 offset:9928 nv
	; meta instruction
	scratch_store_b32 off, v30 /*v542*/, s33 offset:9932 nv
	; meta instruction
	scratch_store_b32 off, v31 /*v543*/, s33 offset:9936 nv
	; meta instruction
	scratch_store_b32 off, v32 /*v544*/, s33 offset:9940 nv
	; meta instruction
	scratch_store_b32 off, v33 /*v545*/, s33 offset:9944 nv
	; meta instruction
	scratch_store_b32 off, v34 /*v546*/, s33 offset:9948 nv
	; meta instruction
	scratch_store_b32 off, v35 /*v547*/, s33 offset:9952 nv
	; meta instruction
	scratch_store_b32 off, v36 /*v548*/, s33 offset:9956 nv
	; meta instruction
	scratch_store_b32 off, v37 /*v549*/, s33 offset:9960 nv
	; meta instruction
	scratch_store_b32 off, v38 /*v550*/, s33 offset:9964 nv
	; meta instruction
	scratch_store_b32 off, v39 /*v551*/, s33 offset:9968 nv
	; meta instruction
	scratch_store_b32 off, v40 /*v552*/, s33 offset:9972 nv
	s_clause 0x3e                           ; 252-byte Folded Spill
	scratch_store_b32 off, v41 /*v553*/, s33 offset:9976 nv
	; meta instruction
	scratch_store_b32 off, v42 /*v554*/, s33 offset:9980 nv
	; meta instruction
	scratch_store_b32 off, v43 /*v555*/, s33 offset:9984 nv
	; meta instruction
	scratch_store_b32 off, v44 /*v556*/, s33 offset:9988 nv
	; meta instruction
	scratch_store_b32 off, v45 /*v557*/, s33 offset:9992 nv
	; meta instruction
	scratch_store_b32 off, v46 /*v558*/, s33 offset:9996 nv
	; meta instruction
	scratch_store_b32 off, v47 /*v559*/, s33 offset:10000 nv
	; meta instruction
	scratch_store_b32 off, v48 /*v560*/, s33 offset:10004 nv
	; meta instruction
	scratch_store_b32 off, v49 /*v561*/, s33 offset:10008 nv
	; meta instruction
	scratch_store_b32 off, v50 /*v562*/, s33 offset:10012 nv
	; meta instruction
	scratch_store_b32 off, v51 /*v563*/, s33 offset:10016 nv
	; meta instruction
	scratch_store_b32 off, v52 /*v564*/, s33 offset:10020 nv
	; meta instruction
	scratch_store_b32 off, v53 /*v565*/, s33 offset:10024 nv
	; meta instruction
	scratch_store_b32 off, v54 /*v566*/, s33 offset:10028 nv
	; meta instruction
	scratch_store_b32 off, v55 /*v567*/, s33 offset:10032 nv
	; meta instruction
	scratch_store_b32 off, v56 /*v568*/, s33 offset:10036 nv
	; meta instruction
	scratch_store_b32 off, v57 /*v569*/, s33 offset:10040 nv
	; meta instruction
	scratch_store_b32 off, v58 /*v570*/, s33 offset:10044 nv
	; meta instruction
	scratch_store_b32 off, v59 /*v571*/, s33 offset:10048 nv
	; meta instruction
	scratch_store_b32 off, v60 /*v572*/, s33 offset:10052 nv
	; meta instruction
	scratch_store_b32 off, v61 /*v573*/, s33 offset:10056 nv
	; meta instruction
	scratch_store_b32 off, v62 /*v574*/, s33 offset:10060 nv
	; meta instruction
	scratch_store_b32 off, v63 /*v575*/, s33 offset:10064 nv
	; meta instruction
	scratch_store_b32 off, v64 /*v576*/, s33 offset:10068 nv
	; meta instruction
	scratch_store_b32 off, v65 /*v577*/, s33 offset:10072 nv
	; meta instruction
	scratch_store_b32 off, v66 /*v578*/, s33 offset:10076 nv
	; meta instruction
	scratch_store_b32 off, v67 /*v579*/, s33 offset:10080 nv
	; meta instruction
	scratch_store_b32 off, v68 /*v580*/, s33 offset:10084 nv
	; meta instruction
	scratch_store_b32 off, v69 /*v581*/, s33 offset:10088 nv
	; meta instruction
	scratch_store_b32 off, v70 /*v582*/, s33 offset:10092 nv
	; meta instruction
	scratch_store_b32 off, v71 /*v583*/, s33 offset:10096 nv
	; meta instruction
	scratch_store_b32 off, v72 /*v584*/, s33 offset:10100 nv
	; meta instruction
	scratch_store_b32 off, v73 /*v585*/, s33 offset:10104 nv
	; meta instruction
	scratch_store_b32 off, v74 /*v586*/, s33 offset:10108 nv
	; meta instruction
	scratch_store_b32 off, v75 /*v587*/, s33 offset:10112 nv
	; meta instruction
	scratch_store_b32 off, v76 /*v588*/, s33 offset:10116 nv
	; meta instruction
	scratch_store_b32 off, v77 /*v589*/, s33 offset:10120 nv
	; meta instruction
	scratch_store_b32 off, v78 /*v590*/, s33 offset:10124 nv
	; meta instruction
	scratch_store_b32 off, v79 /*v591*/, s33 offset:10128 nv
	; meta instruction
	scratch_store_b32 off, v80 /*v592*/, s33 offset:10132 nv
	; meta instruction
	scratch_store_b32 off, v81 /*v593*/, s33 offset:10136 nv
	; meta instruction
	scratch_store_b32 off, v82 /*v594*/, s33 offset:10140 nv
	; meta instruction
	scratch_store_b32 off, v83 /*v595*/, s33 offset:10144 nv
	; meta instruction
	scratch_store_b32 off, v84 /*v596*/, s33 offset:10148 nv
	; meta instruction
	scratch_store_b32 off, v85 /*v597*/, s33 offset:10152 nv
	; meta instruction
	scratch_store_b32 off, v86 /*v598*/, s33 offset:10156 nv
	; meta instruction
	scratch_store_b32 off, v87 /*v599*/, s33 offset:10160 nv
	; meta instruction
	scratch_store_b32 off, v88 /*v600*/, s33 offset:10164 nv
	; meta instruction
	scratch_store_b32 off, v89 /*v601*/, s33 offset:10168 nv
	; meta instruction
	scratch_store_b32 off, v90 /*v602*/, s33 offset:10172 nv
	; meta instruction
	scratch_store_b32 off, v91 /*v603*/, s33 offset:10176 nv
	; meta instruction
	scratch_store_b32 off, v92 /*v604*/, s33 offset:10180 nv
	; meta instruction
	scratch_store_b32 off, v93 /*v605*/, s33 offset:10184 nv
	; meta instruction
	scratch_store_b32 off, v94 /*v606*/, s33 offset:10188 nv
	; meta instruction
	scratch_store_b32 off, v95 /*v607*/, s33 offset:10192 nv
	; meta instruction
	scratch_store_b32 off, v96 /*v608*/, s33 offset:10196 nv
	; meta instruction
	scratch_store_b32 off, v97 /*v609*/, s33 offset:10200 nv
	; meta instruction
	scratch_store_b32 off, v98 /*v610*/, s33 offset:10204 nv
	; meta instruction
	scratch_store_b32 off, v99 /*v611*/, s33 offset:10208 nv
	; meta instruction
	scratch_store_b32 off, v100 /*v612*/, s33 offset:10212 nv
	; meta instruction
	scratch_store_b32 off, v101 /*v613*/, s33 offset:10216 nv
	; meta instruction
	scratch_store_b32 off, v102 /*v614*/, s33 offset:10220 nv
	; meta instruction
	scratch_store_b32 off, v103 /*v615*/, s33 offset:10224 nv
	s_clause 0x3e                           ; 252-byte Folded Spill
	scratch_store_b32 off, v104 /*v616*/, s33 offset:10228 nv
	; meta instruction
	scratch_store_b32 off, v105 /*v617*/, s33 offset:10232 nv
	; meta instruction
	scratch_store_b32 off, v106 /*v618*/, s33 offset:10236 nv
	; meta instruction
	scratch_store_b32 off, v107 /*v619*/, s33 offset:10240 nv
	; meta instruction
	scratch_store_b32 off, v108 /*v620*/, s33 offset:10244 nv
	; meta instruction
	scratch_store_b32 off, v109 /*v621*/, s33 offset:10248 nv
	; meta instruction
	scratch_store_b32 off, v110 /*v622*/, s33 offset:10252 nv
	; meta instruction
	scratch_store_b32 off, v111 /*v623*/, s33 offset:10256 nv
	; meta instruction
	scratch_store_b32 off, v112 /*v624*/, s33 offset:10260 nv
	; meta instruction
	scratch_store_b32 off, v113 /*v625*/, s33 offset:10264 nv
	; meta instruction
	scratch_store_b32 off, v114 /*v626*/, s33 offset:10268 nv
	; meta instruction
	scratch_store_b32 off, v115 /*v627*/, s33 offset:10272 nv
	; meta instruction
	scratch_store_b32 off, v116 /*v628*/, s33 offset:10276 nv
	; meta instruction
	scratch_store_b32 off, v117 /*v629*/, s33 offset:10280 nv
	; meta instruction
	scratch_store_b32 off, v118 /*v630*/, s33 offset:10284 nv
	; meta instruction
	scratch_store_b32 off, v119 /*v631*/, s33 offset:10288 nv
	; meta instruction
	scratch_store_b32 off, v120 /*v632*/, s33 offset:10292 nv
	; meta instruction
	scratch_store_b32 off, v121 /*v633*/, s33 offset:10296 nv
	; meta instruction
	scratch_store_b32 off, v122 /*v634*/, s33 offset:10300 nv
	; meta instruction
	scratch_store_b32 off, v123 /*v635*/, s33 offset:10304 nv
	; meta instruction
	scratch_store_b32 off, v124 /*v636*/, s33 offset:10308 nv
	; meta instruction
	scratch_store_b32 off, v125 /*v637*/, s33 offset:10312 nv
	; meta instruction
	scratch_store_b32 off, v126 /*v638*/, s33 offset:10316 nv
	; meta instruction
	scratch_store_b32 off, v127 /*v639*/, s33 offset:10320 nv
	; meta instruction
	scratch_store_b32 off, v128 /*v640*/, s33 offset:10324 nv
	; meta instruction
	scratch_store_b32 off, v129 /*v641*/, s33 offset:10328 nv
	; meta instruction
	scratch_store_b32 off, v130 /*v642*/, s33 offset:10332 nv
	; meta instruction
	scratch_store_b32 off, v131 /*v643*/, s33 offset:10336 nv
	; meta instruction
	scratch_store_b32 off, v132 /*v644*/, s33 offset:10340 nv
	; meta instruction
	scratch_store_b32 off, v133 /*v645*/, s33 offset:10344 nv
	; meta instruction
	scratch_store_b32 off, v134 /*v646*/, s33 offset:10348 nv
	; meta instruction
	scratch_store_b32 off, v135 /*v647*/, s33 offset:10352 nv
	; meta instruction
	scratch_store_b32 off, v136 /*v648*/, s33 offset:10356 nv
	; meta instruction
	scratch_store_b32 off, v137 /*v649*/, s33 offset:10360 nv
	; meta instruction
	scratch_store_b32 off, v138 /*v650*/, s33 offset:10364 nv
	; meta instruction
	scratch_store_b32 off, v139 /*v651*/, s33 offset:10368 nv
	; meta instruction
	scratch_store_b32 off, v140 /*v652*/, s33 offset:10372 nv
	; meta instruction
	scratch_store_b32 off, v141 /*v653*/, s33 offset:10376 nv
	; meta instruction
	scratch_store_b32 off, v142 /*v654*/, s33 offset:10380 nv
	; meta instruction
	scratch_store_b32 off, v143 /*v655*/, s33 offset:10384 nv
	; meta instruction
	scratch_store_b32 off, v144 /*v656*/, s33 offset:10388 nv
	; meta instruction
	scratch_store_b32 off, v145 /*v657*/, s33 offset:10392 nv
	; meta instruction
	scratch_store_b32 off, v146 /*v658*/, s33 offset:10396 nv
	; meta instruction
	scratch_store_b32 off, v147 /*v659*/, s33 offset:10400 nv
	; meta instruction
	scratch_store_b32 off, v148 /*v660*/, s33 offset:10404 nv
	; meta instruction
	scratch_store_b32 off, v149 /*v661*/, s33 offset:10408 nv
	; meta instruction
	scratch_store_b32 off, v150 /*v662*/, s33 offset:10412 nv
	; meta instruction
	scratch_store_b32 off, v151 /*v663*/, s33 offset:10416 nv
	; meta instruction
	scratch_store_b32 off, v152 /*v664*/, s33 offset:10420 nv
	; meta instruction
	scratch_store_b32 off, v153 /*v665*/, s33 offset:10424 nv
	; meta instruction
	scratch_store_b32 off, v154 /*v666*/, s33 offset:10428 nv
	; meta instruction
	scratch_store_b32 off, v155 /*v667*/, s33 offset:10432 nv
	; meta instruction
	scratch_store_b32 off, v156 /*v668*/, s33 offset:10436 nv
	; meta instruction
	scratch_store_b32 off, v157 /*v669*/, s33 offset:10440 nv
	; meta instruction
	scratch_store_b32 off, v158 /*v670*/, s33 offset:10444 nv
	; meta instruction
	scratch_store_b32 off, v159 /*v671*/, s33 offset:10448 nv
	; meta instruction
	scratch_store_b32 off, v160 /*v672*/, s33 offset:10452 nv
	; meta instruction
	scratch_store_b32 off, v161 /*v673*/, s33 offset:10456 nv
	; meta instruction
	scratch_store_b32 off, v162 /*v674*/, s33 offset:10460 nv
	; meta instruction
	scratch_store_b32 off, v163 /*v675*/, s33 offset:10464 nv
	; meta instruction
	scratch_store_b32 off, v164 /*v676*/, s33 offset:10468 nv
	; meta instruction
	scratch_store_b32 off, v165 /*v677*/, s33 offset:10472 nv
	; meta instruction
	scratch_store_b32 off, v166 /*v678*/, s33 offset:10476 nv
	s_clause 0x3e                           ; 252-byte Folded Spill
	scratch_store_b32 off, v167 /*v679*/, s33 offset:10480 nv
	; meta instruction
	scratch_store_b32 off, v168 /*v680*/, s33 offset:10484 nv
	; meta instruction
	scratch_store_b32 off, v169 /*v681*/, s33 offset:10488 nv
	; meta instruction
	scratch_store_b32 off, v170 /*v682*/, s33 offset:10492 nv
	; meta instruction
	scratch_store_b32 off, v171 /*v683*/, s33 offset:10496 nv
	; meta instruction
	scratch_store_b32 off, v172 /*v684*/, s33 offset:10500 nv
	; meta instruction
	scratch_store_b32 off, v173 /*v685*/, s33 offset:10504 nv
	; meta instruction
	scratch_store_b32 off, v174 /*v686*/, s33 offset:10508 nv
	; meta instruction
	scratch_store_b32 off, v175 /*v687*/, s33 offset:10512 nv
	; meta instruction
	scratch_store_b32 off, v176 /*v688*/, s33 offset:10516 nv
	; meta instruction
	scratch_store_b32 off, v177 /*v689*/, s33 offset:10520 nv
	; meta instruction
	scratch_store_b32 off, v178 /*v690*/, s33 offset:10524 nv
	; meta instruction
	scratch_store_b32 off, v179 /*v691*/, s33 offset:10528 nv
	; meta instruction
	scratch_store_b32 off, v180 /*v692*/, s33 offset:10532 nv
	; meta instruction
	scratch_store_b32 off, v181 /*v693*/, s33 offset:10536 nv
	; meta instruction
	scratch_store_b32 off, v182 /*v694*/, s33 offset:10540 nv
	; meta instruction
	scratch_store_b32 off, v183 /*v695*/, s33 offset:10544 nv
	; meta instruction
	scratch_store_b32 off, v184 /*v696*/, s33 offset:10548 nv
	; meta instruction
	scratch_store_b32 off, v185 /*v697*/, s33 offset:10552 nv
	; meta instruction
	scratch_store_b32 off, v186 /*v698*/, s33 offset:10556 nv
	; meta instruction
	scratch_store_b32 off, v187 /*v699*/, s33 offset:10560 nv
	; meta instruction
	scratch_store_b32 off, v188 /*v700*/, s33 offset:10564 nv
	; meta instruction
	scratch_store_b32 off, v189 /*v701*/, s33 offset:10568 nv
	; meta instruction
	scratch_store_b32 off, v190 /*v702*/, s33 offset:10572 nv
	; meta instruction
	scratch_store_b32 off, v191 /*v703*/, s33 offset:10576 nv
	; meta instruction
	scratch_store_b32 off, v192 /*v704*/, s33 offset:10580 nv
	; meta instruction
	scratch_store_b32 off, v193 /*v705*/, s33 offset:10584 nv
	; meta instruction
	scratch_store_b32 off, v194 /*v706*/, s33 offset:10588 nv
	; meta instruction
	scratch_store_b32 off, v195 /*v707*/, s33 offset:10592 nv
	; meta instruction
	scratch_store_b32 off, v196 /*v708*/, s33 offset:10596 nv
	; meta instruction
	scratch_store_b32 off, v197 /*v709*/, s33 offset:10600 nv
	; meta instruction
	scratch_store_b32 off, v198 /*v710*/, s33 offset:10604 nv
	; meta instruction
	scratch_store_b32 off, v199 /*v711*/, s33 offset:10608 nv
	; meta instruction
	scratch_store_b32 off, v200 /*v712*/, s33 offset:10612 nv
	; meta instruction
	scratch_store_b32 off, v201 /*v713*/, s33 offset:10616 nv
	; meta instruction
	scratch_store_b32 off, v202 /*v714*/, s33 offset:10620 nv
	; meta instruction
	scratch_store_b32 off, v203 /*v715*/, s33 offset:10624 nv
	; meta instruction
	scratch_store_b32 off, v204 /*v716*/, s33 offset:10628 nv
	; meta instruction
	scratch_store_b32 off, v205 /*v717*/, s33 offset:10632 nv
	; meta instruction
	scratch_store_b32 off, v206 /*v718*/, s33 offset:10636 nv
	; meta instruction
	scratch_store_b32 off, v207 /*v719*/, s33 offset:10640 nv
	; meta instruction
	scratch_store_b32 off, v208 /*v720*/, s33 offset:10644 nv
	; meta instruction
	scratch_store_b32 off, v209 /*v721*/, s33 offset:10648 nv
	; meta instruction
	scratch_store_b32 off, v210 /*v722*/, s33 offset:10652 nv
	; meta instruction
	scratch_store_b32 off, v211 /*v723*/, s33 offset:10656 nv
	; meta instruction
	scratch_store_b32 off, v212 /*v724*/, s33 offset:10660 nv
	; meta instruction
	scratch_store_b32 off, v213 /*v725*/, s33 offset:10664 nv
	; meta instruction
	scratch_store_b32 off, v214 /*v726*/, s33 offset:10668 nv
	; meta instruction
	scratch_store_b32 off, v215 /*v727*/, s33 offset:10672 nv
	; meta instruction
	scratch_store_b32 off, v216 /*v728*/, s33 offset:10676 nv
	; meta instruction
	scratch_store_b32 off, v217 /*v729*/, s33 offset:10680 nv
	; meta instruction
	scratch_store_b32 off, v218 /*v730*/, s33 offset:10684 nv
	; meta instruction
	scratch_store_b32 off, v219 /*v731*/, s33 offset:10688 nv
	; meta instruction
	scratch_store_b32 off, v220 /*v732*/, s33 offset:10692 nv
	; meta instruction
	scratch_store_b32 off, v221 /*v733*/, s33 offset:10696 nv
	; meta instruction
	scratch_store_b32 off, v222 /*v734*/, s33 offset:10700 nv
	; meta instruction
	scratch_store_b32 off, v223 /*v735*/, s33 offset:10704 nv
	; meta instruction
	scratch_store_b32 off, v224 /*v736*/, s33 offset:10708 nv
	; meta instruction
	scratch_store_b32 off, v225 /*v737*/, s33 offset:10712 nv
	; meta instruction
	scratch_store_b32 off, v226 /*v738*/, s33 offset:10716 nv
	; meta instruction
	scratch_store_b32 off, v227 /*v739*/, s33 offset:10720 nv
	; meta instruction
	scratch_store_b32 off, v228 /*v740*/, s33 offset:10724 nv
	; meta instruction
	scratch_store_b32 off, v229 /*v741*/, s33 offset:10728 nv
	s_clause 0x3e                           ; 252-byte Folded Spill
	scratch_store_b32 off, v230 /*v742*/, s33 offset:10732 nv
	; meta instruction
	scratch_store_b32 off, v231 /*v743*/, s33 offset:10736 nv
	; meta instruction
	scratch_store_b32 off, v232 /*v744*/, s33 offset:10740 nv
	; meta instruction
	scratch_store_b32 off, v233 /*v745*/, s33 offset:10744 nv
	; meta instruction
	scratch_store_b32 off, v234 /*v746*/, s33 offset:10748 nv
	; meta instruction
	scratch_store_b32 off, v235 /*v747*/, s33 offset:10752 nv
	; meta instruction
	scratch_store_b32 off, v236 /*v748*/, s33 offset:10756 nv
	; meta instruction
	scratch_store_b32 off, v237 /*v749*/, s33 offset:10760 nv
	; meta instruction
	scratch_store_b32 off, v238 /*v750*/, s33 offset:10764 nv
	; meta instruction
	scratch_store_b32 off, v239 /*v751*/, s33 offset:10768 nv
	; meta instruction
	scratch_store_b32 off, v240 /*v752*/, s33 offset:10772 nv
	; meta instruction
	scratch_store_b32 off, v241 /*v753*/, s33 offset:10776 nv
	; meta instruction
	scratch_store_b32 off, v242 /*v754*/, s33 offset:10780 nv
	; meta instruction
	scratch_store_b32 off, v243 /*v755*/, s33 offset:10784 nv
	; meta instruction
	scratch_store_b32 off, v244 /*v756*/, s33 offset:10788 nv
	; meta instruction
	scratch_store_b32 off, v245 /*v757*/, s33 offset:10792 nv
	; meta instruction
	scratch_store_b32 off, v246 /*v758*/, s33 offset:10796 nv
	; meta instruction
	scratch_store_b32 off, v247 /*v759*/, s33 offset:10800 nv
	; meta instruction
	scratch_store_b32 off, v248 /*v760*/, s33 offset:10804 nv
	; meta instruction
	scratch_store_b32 off, v249 /*v761*/, s33 offset:10808 nv
	; meta instruction
	scratch_store_b32 off, v250 /*v762*/, s33 offset:10812 nv
	; meta instruction
	scratch_store_b32 off, v251 /*v763*/, s33 offset:10816 nv
	; meta instruction
	scratch_store_b32 off, v252 /*v764*/, s33 offset:10820 nv
	; meta instruction
	scratch_store_b32 off, v253 /*v765*/, s33 offset:10824 nv
	; meta instruction
	scratch_store_b32 off, v254 /*v766*/, s33 offset:10828 nv
	; meta instruction
	scratch_store_b32 off, v255 /*v767*/, s33 offset:10832 nv
	; meta instruction
	s_set_vgpr_msb 0x80c                    ;  msbs: dst=0 src0=0 src1=3 src2=0
	scratch_store_b32 off, v0 /*v768*/, s33 offset:10836 nv
	; meta instruction
	scratch_store_b32 off, v1 /*v769*/, s33 offset:10840 nv
	; meta instruction
	scratch_store_b32 off, v2 /*v770*/, s33 offset:10844 nv
	; meta instruction
	scratch_store_b32 off, v3 /*v771*/, s33 offset:10848 nv
	; meta instruction
	scratch_store_b32 off, v4 /*v772*/, s33 offset:10852 nv
	; meta instruction
	scratch_store_b32 off, v5 /*v773*/, s33 offset:10856 nv
	; meta instruction
	scratch_store_b32 off, v6 /*v774*/, s33 offset:10860 nv
	; meta instruction
	scratch_store_b32 off, v7 /*v775*/, s33 offset:10864 nv
	; meta instruction
	scratch_store_b32 off, v8 /*v776*/, s33 offset:10868 nv
	; meta instruction
	scratch_store_b32 off, v9 /*v777*/, s33 offset:10872 nv
	; meta instruction
	scratch_store_b32 off, v10 /*v778*/, s33 offset:10876 nv
	; meta instruction
	scratch_store_b32 off, v11 /*v779*/, s33 offset:10880 nv
	; meta instruction
	scratch_store_b32 off, v12 /*v780*/, s33 offset:10884 nv
	; meta instruction
	scratch_store_b32 off, v13 /*v781*/, s33 offset:10888 nv
	; meta instruction
	scratch_store_b32 off, v14 /*v782*/, s33 offset:10892 nv
	; meta instruction
	scratch_store_b32 off, v15 /*v783*/, s33 offset:10896 nv
	; meta instruction
	scratch_store_b32 off, v16 /*v784*/, s33 offset:10900 nv
	; meta instruction
	scratch_store_b32 off, v17 /*v785*/, s33 offset:10904 nv
	; meta instruction
	scratch_store_b32 off, v18 /*v786*/, s33 offset:10908 nv
	; meta instruction
	scratch_store_b32 off, v19 /*v787*/, s33 offset:10912 nv
	; meta instruction
	scratch_store_b32 off, v20 /*v788*/, s33 offset:10916 nv
	; meta instruction
	scratch_store_b32 off, v21 /*v789*/, s33 offset:10920 nv
	; meta instruction
	scratch_store_b32 off, v22 /*v790*/, s33 offset:10924 nv
	; meta instruction
	scratch_store_b32 off, v23 /*v791*/, s33 offset:10928 nv
	; meta instruction
	scratch_store_b32 off, v24 /*v792*/, s33 offset:10932 nv
	; meta instruction
	scratch_store_b32 off, v25 /*v793*/, s33 offset:10936 nv
	; meta instruction
	scratch_store_b32 off, v26 /*v794*/, s33 offset:10940 nv
	; meta instruction
	scratch_store_b32 off, v27 /*v795*/, s33 offset:10944 nv
	; meta instruction
	scratch_store_b32 off, v28 /*v796*/, s33 offset:10948 nv
	; meta instruction
	scratch_store_b32 off, v29 /*v797*/, s33 offset:10952 nv
	; meta instruction
	scratch_store_b32 off, v30 /*v798*/, s33 offset:10956 nv
	; meta instruction
	scratch_store_b32 off, v31 /*v799*/, s33 offset:10960 nv
	; meta instruction
	scratch_store_b32 off, v32 /*v800*/, s33 offset:10964 nv
	; meta instruction
	scratch_store_b32 off, v33 /*v801*/, s33 offset:10968 nv
	; meta instruction
	scratch_store_b32 off, v34 /*v802*/, s33 offset:10972 nv
	; meta instruction
	scratch_store_b32 off, v35 /*v803*/, s33 offset:10976 nv
	; meta instruction
	scratch_store_b32 off, v36 /*v804*/, s33 offset:10980 nv
	s_clause 0x3e                           ; 252-byte Folded Spill
	scratch_store_b32 off, v37 /*v805*/, s33 offset:10984 nv
	; meta instruction
	scratch_store_b32 off, v38 /*v806*/, s33 offset:10988 nv
	; meta instruction
	scratch_store_b32 off, v39 /*v807*/, s33 offset:10992 nv
	; meta instruction
	scratch_store_b32 off, v40 /*v808*/, s33 offset:10996 nv
	; meta instruction
	scratch_store_b32 off, v41 /*v809*/, s33 offset:11000 nv
	; meta instruction
	scratch_store_b32 off, v42 /*v810*/, s33 offset:11004 nv
	; meta instruction
	scratch_store_b32 off, v43 /*v811*/, s33 offset:11008 nv
	; meta instruction
	scratch_store_b32 off, v44 /*v812*/, s33 offset:11012 nv
	; meta instruction
	scratch_store_b32 off, v45 /*v813*/, s33 offset:11016 nv
	; meta instruction
	scratch_store_b32 off, v46 /*v814*/, s33 offset:11020 nv
	; meta instruction
	scratch_store_b32 off, v47 /*v815*/, s33 offset:11024 nv
	; meta instruction
	scratch_store_b32 off, v48 /*v816*/, s33 offset:11028 nv
	; meta instruction
	scratch_store_b32 off, v49 /*v817*/, s33 offset:11032 nv
	; meta instruction
	scratch_store_b32 off, v50 /*v818*/, s33 offset:11036 nv
	; meta instruction
	scratch_store_b32 off, v51 /*v819*/, s33 offset:11040 nv
	; meta instruction
	scratch_store_b32 off, v52 /*v820*/, s33 offset:11044 nv
	; meta instruction
	scratch_store_b32 off, v53 /*v821*/, s33 offset:11048 nv
	; meta instruction
	scratch_store_b32 off, v54 /*v822*/, s33 offset:11052 nv
	; meta instruction
	scratch_store_b32 off, v55 /*v823*/, s33 offset:11056 nv
	; meta instruction
	scratch_store_b32 off, v56 /*v824*/, s33 offset:11060 nv
	; meta instruction
	scratch_store_b32 off, v57 /*v825*/, s33 offset:11064 nv
	; meta instruction
	scratch_store_b32 off, v58 /*v826*/, s33 offset:11068 nv
	; meta instruction
	scratch_store_b32 off, v59 /*v827*/, s33 offset:11072 nv
	; meta instruction
	scratch_store_b32 off, v60 /*v828*/, s33 offset:11076 nv
	; meta instruction
	scratch_store_b32 off, v61 /*v829*/, s33 offset:11080 nv
	; meta instruction
	scratch_store_b32 off, v62 /*v830*/, s33 offset:11084 nv
	; meta instruction
	scratch_store_b32 off, v63 /*v831*/, s33 offset:11088 nv
	; meta instruction
	scratch_store_b32 off, v64 /*v832*/, s33 offset:11092 nv
	; meta instruction
	scratch_store_b32 off, v65 /*v833*/, s33 offset:11096 nv
	; meta instruction
	scratch_store_b32 off, v66 /*v834*/, s33 offset:11100 nv
	; meta instruction
	scratch_store_b32 off, v67 /*v835*/, s33 offset:11104 nv
	; meta instruction
	scratch_store_b32 off, v68 /*v836*/, s33 offset:11108 nv
	; meta instruction
	scratch_store_b32 off, v69 /*v837*/, s33 offset:11112 nv
	; meta instruction
	scratch_store_b32 off, v70 /*v838*/, s33 offset:11116 nv
	; meta instruction
	scratch_store_b32 off, v71 /*v839*/, s33 offset:11120 nv
	; meta instruction
	scratch_store_b32 off, v72 /*v840*/, s33 offset:11124 nv
	; meta instruction
	scratch_store_b32 off, v73 /*v841*/, s33 offset:11128 nv
	; meta instruction
	scratch_store_b32 off, v74 /*v842*/, s33 offset:11132 nv
	; meta instruction
	scratch_store_b32 off, v75 /*v843*/, s33 offset:11136 nv
	; meta instruction
	scratch_store_b32 off, v76 /*v844*/, s33 offset:11140 nv
	; meta instruction
	scratch_store_b32 off, v77 /*v845*/, s33 offset:11144 nv
	; meta instruction
	scratch_store_b32 off, v78 /*v846*/, s33 offset:11148 nv
	; meta instruction
	scratch_store_b32 off, v79 /*v847*/, s33 offset:11152 nv
	; meta instruction
	scratch_store_b32 off, v80 /*v848*/, s33 offset:11156 nv
	; meta instruction
	scratch_store_b32 off, v81 /*v849*/, s33 offset:11160 nv
	; meta instruction
	scratch_store_b32 off, v82 /*v850*/, s33 offset:11164 nv
	; meta instruction
	scratch_store_b32 off, v83 /*v851*/, s33 offset:11168 nv
	; meta instruction
	scratch_store_b32 off, v84 /*v852*/, s33 offset:11172 nv
	; meta instruction
	scratch_store_b32 off, v85 /*v853*/, s33 offset:11176 nv
	; meta instruction
	scratch_store_b32 off, v86 /*v854*/, s33 offset:11180 nv
	; meta instruction
	scratch_store_b32 off, v87 /*v855*/, s33 offset:11184 nv
	; meta instruction
	scratch_store_b32 off, v88 /*v856*/, s33 offset:11188 nv
	; meta instruction
	scratch_store_b32 off, v89 /*v857*/, s33 offset:11192 nv
	; meta instruction
	scratch_store_b32 off, v90 /*v858*/, s33 offset:11196 nv
	; meta instruction
	scratch_store_b32 off, v91 /*v859*/, s33 offset:11200 nv
	; meta instruction
	scratch_store_b32 off, v92 /*v860*/, s33 offset:11204 nv
	; meta instruction
	scratch_store_b32 off, v93 /*v861*/, s33 offset:11208 nv
	; meta instruction
	scratch_store_b32 off, v94 /*v862*/, s33 offset:11212 nv
	; meta instruction
	scratch_store_b32 off, v95 /*v863*/, s33 offset:11216 nv
	; meta instruction
	scratch_store_b32 off, v96 /*v864*/, s33 offset:11220 nv
	; meta instruction
	scratch_store_b32 off, v97 /*v865*/, s33 offset:11224 nv
	; meta instruction
	scratch_store_b32 off, v98 /*v866*/, s33 offset:11228 nv
	; meta instruction
	scratch_store_b32 off, v99 /*v867*/, s33 offset:11232 nv
	s_clause 0x3e                           ; 252-byte Folded Spill
	scratch_store_b32 off, v100 /*v868*/, s33 offset:11236 nv
	; meta instruction
	scratch_store_b32 off, v101 /*v869*/, s33 offset:11240 nv
	; meta instruction
	scratch_store_b32 off, v102 /*v870*/, s33 offset:11244 nv
	; meta instruction
	scratch_store_b32 off, v103 /*v871*/, s33 offset:11248 nv
	; meta instruction
	scratch_store_b32 off, v104 /*v872*/, s33 offset:11252 nv
	; meta instruction
	scratch_store_b32 off, v105 /*v873*/, s33 offset:11256 nv
	; meta instruction
	scratch_store_b32 off, v106 /*v874*/, s33 offset:11260 nv
	; meta instruction
	scratch_store_b32 off, v107 /*v875*/, s33 offset:11264 nv
	; meta instruction
	scratch_store_b32 off, v108 /*v876*/, s33 offset:11268 nv
	; meta instruction
	scratch_store_b32 off, v109 /*v877*/, s33 offset:11272 nv
	; meta instruction
	scratch_store_b32 off, v110 /*v878*/, s33 offset:11276 nv
	; meta instruction
	scratch_store_b32 off, v111 /*v879*/, s33 offset:11280 nv
	; meta instruction
	scratch_store_b32 off, v112 /*v880*/, s33 offset:11284 nv
	; meta instruction
	scratch_store_b32 off, v113 /*v881*/, s33 offset:11288 nv
	; meta instruction
	scratch_store_b32 off, v114 /*v882*/, s33 offset:11292 nv
	; meta instruction
	scratch_store_b32 off, v115 /*v883*/, s33 offset:11296 nv
	; meta instruction
	scratch_store_b32 off, v116 /*v884*/, s33 offset:11300 nv
	; meta instruction
	scratch_store_b32 off, v117 /*v885*/, s33 offset:11304 nv
	; meta instruction
	scratch_store_b32 off, v118 /*v886*/, s33 offset:11308 nv
	; meta instruction
	scratch_store_b32 off, v119 /*v887*/, s33 offset:11312 nv
	; meta instruction
	scratch_store_b32 off, v120 /*v888*/, s33 offset:11316 nv
	; meta instruction
	scratch_store_b32 off, v121 /*v889*/, s33 offset:11320 nv
	; meta instruction
	scratch_store_b32 off, v122 /*v890*/, s33 offset:11324 nv
	; meta instruction
	scratch_store_b32 off, v123 /*v891*/, s33 offset:11328 nv
	; meta instruction
	scratch_store_b32 off, v124 /*v892*/, s33 offset:11332 nv
	; meta instruction
	scratch_store_b32 off, v125 /*v893*/, s33 offset:11336 nv
	; meta instruction
	scratch_store_b32 off, v126 /*v894*/, s33 offset:11340 nv
	; meta instruction
	scratch_store_b32 off, v127 /*v895*/, s33 offset:11344 nv
	; meta instruction
	scratch_store_b32 off, v128 /*v896*/, s33 offset:11348 nv
	; meta instruction
	scratch_store_b32 off, v129 /*v897*/, s33 offset:11352 nv
	; meta instruction
	scratch_store_b32 off, v130 /*v898*/, s33 offset:11356 nv
	; meta instruction
	scratch_store_b32 off, v131 /*v899*/, s33 offset:11360 nv
	; meta instruction
	scratch_store_b32 off, v132 /*v900*/, s33 offset:11364 nv
	; meta instruction
	scratch_store_b32 off, v133 /*v901*/, s33 offset:11368 nv
	; meta instruction
	scratch_store_b32 off, v134 /*v902*/, s33 offset:11372 nv
	; meta instruction
	scratch_store_b32 off, v135 /*v903*/, s33 offset:11376 nv
	; meta instruction
	scratch_store_b32 off, v136 /*v904*/, s33 offset:11380 nv
	; meta instruction
	scratch_store_b32 off, v137 /*v905*/, s33 offset:11384 nv
	; meta instruction
	scratch_store_b32 off, v138 /*v906*/, s33 offset:11388 nv
	; meta instruction
	scratch_store_b32 off, v139 /*v907*/, s33 offset:11392 nv
	; meta instruction
	scratch_store_b32 off, v140 /*v908*/, s33 offset:11396 nv
	; meta instruction
	scratch_store_b32 off, v141 /*v909*/, s33 offset:11400 nv
	; meta instruction
	scratch_store_b32 off, v142 /*v910*/, s33 offset:11404 nv
	; meta instruction
	scratch_store_b32 off, v143 /*v911*/, s33 offset:11408 nv
	; meta instruction
	scratch_store_b32 off, v144 /*v912*/, s33 offset:11412 nv
	; meta instruction
	scratch_store_b32 off, v145 /*v913*/, s33 offset:11416 nv
	; meta instruction
	scratch_store_b32 off, v146 /*v914*/, s33 offset:11420 nv
	; meta instruction
	scratch_store_b32 off, v147 /*v915*/, s33 offset:11424 nv
	; meta instruction
	scratch_store_b32 off, v148 /*v916*/, s33 offset:11428 nv
	; meta instruction
	scratch_store_b32 off, v149 /*v917*/, s33 offset:11432 nv
	; meta instruction
	scratch_store_b32 off, v150 /*v918*/, s33 offset:11436 nv
	; meta instruction
	scratch_store_b32 off, v151 /*v919*/, s33 offset:11440 nv
	; meta instruction
	scratch_store_b32 off, v152 /*v920*/, s33 offset:11444 nv
	; meta instruction
	scratch_store_b32 off, v153 /*v921*/, s33 offset:11448 nv
	; meta instruction
	scratch_store_b32 off, v154 /*v922*/, s33 offset:11452 nv
	; meta instruction
	scratch_store_b32 off, v155 /*v923*/, s33 offset:11456 nv
	; meta instruction
	scratch_store_b32 off, v156 /*v924*/, s33 offset:11460 nv
	; meta instruction
	scratch_store_b32 off, v157 /*v925*/, s33 offset:11464 nv
	; meta instruction
	scratch_store_b32 off, v158 /*v926*/, s33 offset:11468 nv
	; meta instruction
	scratch_store_b32 off, v159 /*v927*/, s33 offset:11472 nv
	; meta instruction
	scratch_store_b32 off, v160 /*v928*/, s33 offset:11476 nv
	; meta instruction
	scratch_store_b32 off, v161 /*v929*/, s33 offset:11480 nv
	; meta instruction
	scratch_store_b32 off, v162 /*v930*/, s33 offset:11484 nv
	s_clause 0x3e                           ; 252-byte Folded Spill
	scratch_store_b32 off, v163 /*v931*/, s33 offset:11488 nv
	; meta instruction
	scratch_store_b32 off, v164 /*v932*/, s33 offset:11492 nv
	; meta instruction
	scratch_store_b32 off, v165 /*v933*/, s33 offset:11496 nv
	; meta instruction
	scratch_store_b32 off, v166 /*v934*/, s33 offset:11500 nv
	; meta instruction
	scratch_store_b32 off, v167 /*v935*/, s33 offset:11504 nv
	; meta instruction
	scratch_store_b32 off, v168 /*v936*/, s33 offset:11508 nv
	; meta instruction
	scratch_store_b32 off, v169 /*v937*/, s33 offset:11512 nv
	; meta instruction
	scratch_store_b32 off, v170 /*v938*/, s33 offset:11516 nv
	; meta instruction
	scratch_store_b32 off, v171 /*v939*/, s33 offset:11520 nv
	; meta instruction
	scratch_store_b32 off, v172 /*v940*/, s33 offset:11524 nv
	; meta instruction
	scratch_store_b32 off, v173 /*v941*/, s33 offset:11528 nv
	; meta instruction
	scratch_store_b32 off, v174 /*v942*/, s33 offset:11532 nv
	; meta instruction
	scratch_store_b32 off, v175 /*v943*/, s33 offset:11536 nv
	; meta instruction
	scratch_store_b32 off, v176 /*v944*/, s33 offset:11540 nv
	; meta instruction
	scratch_store_b32 off, v177 /*v945*/, s33 offset:11544 nv
	; meta instruction
	scratch_store_b32 off, v178 /*v946*/, s33 offset:11548 nv
	; meta instruction
	scratch_store_b32 off, v179 /*v947*/, s33 offset:11552 nv
	; meta instruction
	scratch_store_b32 off, v180 /*v948*/, s33 offset:11556 nv
	; meta instruction
	scratch_store_b32 off, v181 /*v949*/, s33 offset:11560 nv
	; meta instruction
	scratch_store_b32 off, v182 /*v950*/, s33 offset:11564 nv
	; meta instruction
	scratch_store_b32 off, v183 /*v951*/, s33 offset:11568 nv
	; meta instruction
	scratch_store_b32 off, v184 /*v952*/, s33 offset:11572 nv
	; meta instruction
	scratch_store_b32 off, v185 /*v953*/, s33 offset:11576 nv
	; meta instruction
	scratch_store_b32 off, v186 /*v954*/, s33 offset:11580 nv
	; meta instruction
	scratch_store_b32 off, v187 /*v955*/, s33 offset:11584 nv
	; meta instruction
	scratch_store_b32 off, v188 /*v956*/, s33 offset:11588 nv
	; meta instruction
	scratch_store_b32 off, v189 /*v957*/, s33 offset:11592 nv
	; meta instruction
	scratch_store_b32 off, v190 /*v958*/, s33 offset:11596 nv
	; meta instruction
	scratch_store_b32 off, v191 /*v959*/, s33 offset:11600 nv
	; meta instruction
	scratch_store_b32 off, v192 /*v960*/, s33 offset:11604 nv
	; meta instruction
	scratch_store_b32 off, v193 /*v961*/, s33 offset:11608 nv
	; meta instruction
	scratch_store_b32 off, v194 /*v962*/, s33 offset:11612 nv
	; meta instruction
	scratch_store_b32 off, v195 /*v963*/, s33 offset:11616 nv
	; meta instruction
	scratch_store_b32 off, v196 /*v964*/, s33 offset:11620 nv
	; meta instruction
	scratch_store_b32 off, v197 /*v965*/, s33 offset:11624 nv
	; meta instruction
	scratch_store_b32 off, v198 /*v966*/, s33 offset:11628 nv
	; meta instruction
	scratch_store_b32 off, v199 /*v967*/, s33 offset:11632 nv
	; meta instruction
	scratch_store_b32 off, v200 /*v968*/, s33 offset:11636 nv
	; meta instruction
	scratch_store_b32 off, v201 /*v969*/, s33 offset:11640 nv
	; meta instruction
	scratch_store_b32 off, v202 /*v970*/, s33 offset:11644 nv
	; meta instruction
	scratch_store_b32 off, v203 /*v971*/, s33 offset:11648 nv
	; meta instruction
	scratch_store_b32 off, v204 /*v972*/, s33 offset:11652 nv
	; meta instruction
	scratch_store_b32 off, v205 /*v973*/, s33 offset:11656 nv
	; meta instruction
	scratch_store_b32 off, v206 /*v974*/, s33 offset:11660 nv
	; meta instruction
	scratch_store_b32 off, v207 /*v975*/, s33 offset:11664 nv
	; meta instruction
	scratch_store_b32 off, v208 /*v976*/, s33 offset:11668 nv
	; meta instruction
	scratch_store_b32 off, v209 /*v977*/, s33 offset:11672 nv
	; meta instruction
	scratch_store_b32 off, v210 /*v978*/, s33 offset:11676 nv
	; meta instruction
	scratch_store_b32 off, v211 /*v979*/, s33 offset:11680 nv
	; meta instruction
	scratch_store_b32 off, v212 /*v980*/, s33 offset:11684 nv
	; meta instruction
	scratch_store_b32 off, v213 /*v981*/, s33 offset:11688 nv
	; meta instruction
	scratch_store_b32 off, v214 /*v982*/, s33 offset:11692 nv
	; meta instruction
	scratch_store_b32 off, v215 /*v983*/, s33 offset:11696 nv
	; meta instruction
	scratch_store_b32 off, v216 /*v984*/, s33 offset:11700 nv
	; meta instruction
	scratch_store_b32 off, v217 /*v985*/, s33 offset:11704 nv
	; meta instruction
	scratch_store_b32 off, v218 /*v986*/, s33 offset:11708 nv
	; meta instruction
	scratch_store_b32 off, v219 /*v987*/, s33 offset:11712 nv
	; meta instruction
	scratch_store_b32 off, v220 /*v988*/, s33 offset:11716 nv
	; meta instruction
	scratch_store_b32 off, v221 /*v989*/, s33 offset:11720 nv
	; meta instruction
	scratch_store_b32 off, v222 /*v990*/, s33 offset:11724 nv
	; meta instruction
	scratch_store_b32 off, v223 /*v991*/, s33 offset:11728 nv
	; meta instruction
	scratch_store_b32 off, v224 /*v992*/, s33 offset:11732 nv
	; meta instruction
	scratch_store_b32 off, v225 /*v993*/, s33 offset:11736 nv
	s_clause 0x1d                           ; 120-byte Folded Spill
	scratch_store_b32 off, v226 /*v994*/, s33 offset:11740 nv
	; meta instruction
	scratch_store_b32 off, v227 /*v995*/, s33 offset:11744 nv
	; meta instruction
	scratch_store_b32 off, v228 /*v996*/, s33 offset:11748 nv
	; meta instruction
	scratch_store_b32 off, v229 /*v997*/, s33 offset:11752 nv
	; meta instruction
	scratch_store_b32 off, v230 /*v998*/, s33 offset:11756 nv
	; meta instruction
	scratch_store_b32 off, v231 /*v999*/, s33 offset:11760 nv
	; meta instruction
	scratch_store_b32 off, v232 /*v1000*/, s33 offset:11764 nv
	; meta instruction
	scratch_store_b32 off, v233 /*v1001*/, s33 offset:11768 nv
	; meta instruction
	scratch_store_b32 off, v234 /*v1002*/, s33 offset:11772 nv
	; meta instruction
	scratch_store_b32 off, v235 /*v1003*/, s33 offset:11776 nv
	; meta instruction
	scratch_store_b32 off, v236 /*v1004*/, s33 offset:11780 nv
	; meta instruction
	scratch_store_b32 off, v237 /*v1005*/, s33 offset:11784 nv
	; meta instruction
	scratch_store_b32 off, v238 /*v1006*/, s33 offset:11788 nv
	; meta instruction
	scratch_store_b32 off, v239 /*v1007*/, s33 offset:11792 nv
	; meta instruction
	scratch_store_b32 off, v240 /*v1008*/, s33 offset:11796 nv
	; meta instruction
	scratch_store_b32 off, v241 /*v1009*/, s33 offset:11800 nv
	; meta instruction
	scratch_store_b32 off, v242 /*v1010*/, s33 offset:11804 nv
	; meta instruction
	scratch_store_b32 off, v243 /*v1011*/, s33 offset:11808 nv
	; meta instruction
	scratch_store_b32 off, v244 /*v1012*/, s33 offset:11812 nv
	; meta instruction
	scratch_store_b32 off, v245 /*v1013*/, s33 offset:11816 nv
	; meta instruction
	scratch_store_b32 off, v246 /*v1014*/, s33 offset:11820 nv
	; meta instruction
	scratch_store_b32 off, v247 /*v1015*/, s33 offset:11824 nv
	; meta instruction
	scratch_store_b32 off, v248 /*v1016*/, s33 offset:11828 nv
	; meta instruction
	scratch_store_b32 off, v249 /*v1017*/, s33 offset:11832 nv
	; meta instruction
	scratch_store_b32 off, v250 /*v1018*/, s33 offset:11836 nv
	; meta instruction
	scratch_store_b32 off, v251 /*v1019*/, s33 offset:11840 nv
	; meta instruction
	scratch_store_b32 off, v252 /*v1020*/, s33 offset:11844 nv
	; meta instruction
	scratch_store_b32 off, v253 /*v1021*/, s33 offset:11848 nv
	; meta instruction
	scratch_store_b32 off, v254 /*v1022*/, s33 offset:11852 nv
	; meta instruction
	scratch_store_b32 off, v255 /*v1023*/, s33 offset:11856 nv
	s_wait_xcnt 0x0
	s_mov_b32 exec_lo, -1
	s_set_vgpr_msb 0xc00                    ;  msbs: dst=0 src0=0 src1=0 src2=0
	s_clause 0x2                            ; 12-byte Folded Spill
	scratch_store_b32 off, v40, s33 offset:8200 nv
	; meta instruction
	scratch_store_b32 off, v42, s33 offset:8204 nv
	; meta instruction
	scratch_store_b32 off, v41, s33 offset:8368 nv
	s_wait_xcnt 0x2
	v_writelane_b32 v40, s0, 14
	s_addk_co_i32 s32, 0x2e60
	v_writelane_b32 v40, s4, 0
	v_writelane_b32 v40, s5, 1
	v_writelane_b32 v40, s8, 2
	v_writelane_b32 v40, s9, 3
	v_writelane_b32 v40, s10, 4
	v_writelane_b32 v40, s11, 5
	v_writelane_b32 v40, s12, 6
	v_writelane_b32 v40, s13, 7
	v_writelane_b32 v40, s14, 8
	v_writelane_b32 v40, s15, 9
	v_writelane_b32 v40, s16, 10
	v_writelane_b32 v40, s17, 11
	v_writelane_b32 v40, s30, 12
	v_writelane_b32 v40, s31, 13
                                        ; implicit-def: $vgpr42 : SGPR spill to VGPR lane
	s_mov_b32 s17, s5
	s_wait_xcnt 0x1
	v_writelane_b32 v42, s8, 0
	s_load_b256 s[8:15], s[6:7], 0x0 nv
	v_cmp_ne_u32_e64 s5, 0, v1
	v_mov_b32_e32 v2, s33
	s_mov_b64 s[2:3], case2132_callee1@abs64
	v_writelane_b32 v42, s0, 1
	s_mov_b32 s16, s4
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_readlane_b32 s0, v42, 0
	v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, s0
	s_swap_pc_i64 s[30:31], s[2:3]
	v_cndmask_b32_e64 v0, 0, 1, s5
	v_readlane_b32 s0, v42, 0
	v_dual_mov_b32 v2, s12 :: v_dual_mov_b32 v3, s13
	v_dual_mov_b32 v4, s14 :: v_dual_mov_b32 v5, s15
	s_delay_alu instid0(VALU_DEP_3)
	v_dual_mov_b32 v1, 0 :: v_dual_bitop2_b32 v0, s0, v0 bitop3:0x14
	v_dual_mov_b32 v6, s8 :: v_dual_mov_b32 v7, s9
	v_dual_mov_b32 v8, s10 :: v_dual_mov_b32 v9, s11
	v_readlane_b32 s30, v40, 12
	s_clause 0x1
	global_store_b128 v1, v[2:5], s[16:17] offset:16
	global_store_b128 v1, v[6:9], s[16:17]
	v_readlane_b32 s0, v42, 1
	v_readlane_b32 s31, v40, 13
	s_wait_xcnt 0x0
	v_readlane_b32 s17, v40, 11
	v_readlane_b32 s16, v40, 10
	v_readlane_b32 s15, v40, 9
	v_readlane_b32 s14, v40, 8
	v_readlane_b32 s13, v40, 7
	v_readlane_b32 s12, v40, 6
	v_readlane_b32 s11, v40, 5
	v_readlane_b32 s10, v40, 4
	v_readlane_b32 s9, v40, 3
	v_readlane_b32 s8, v40, 2
	v_readlane_b32 s5, v40, 1
	v_readlane_b32 s4, v40, 0
	v_readlane_b32 s1, v40, 14
	s_clause 0x2                            ; 12-byte Folded Reload
	scratch_load_b32 v40, off, s33 offset:8200 nv
	scratch_load_b32 v42, off, s33 offset:8204 nv
	scratch_load_b32 v41, off, s33 offset:8368 nv
	s_mov_b32 s32, s33
	s_wait_xcnt 0x0
	s_xor_b32 exec_lo, s0, -1
	s_clause 0x3e                           ; 252-byte Folded Reload
	scratch_load_b32 v0, off, s33 offset:8208 nv
	scratch_load_b32 v1, off, s33 offset:8212 nv
	scratch_load_b32 v2, off, s33 offset:8216 nv
	scratch_load_b32 v3, off, s33 offset:8220 nv
	scratch_load_b32 v4, off, s33 offset:8224 nv
	scratch_load_b32 v5, off, s33 offset:8228 nv
	scratch_load_b32 v6, off, s33 offset:8232 nv
	scratch_load_b32 v7, off, s33 offset:8236 nv
	scratch_load_b32 v8, off, s33 offset:8240 nv
	scratch_load_b32 v9, off, s33 offset:8244 nv
	scratch_load_b32 v10, off, s33 offset:8248 nv
	scratch_load_b32 v11, off, s33 offset:8252 nv
	scratch_load_b32 v12, off, s33 offset:8256 nv
	scratch_load_b32 v13, off, s33 offset:8260 nv
	scratch_load_b32 v14, off, s33 offset:8264 nv
	scratch_load_b32 v15, off, s33 offset:8268 nv
	scratch_load_b32 v16, off, s33 offset:8272 nv
	scratch_load_b32 v17, off, s33 offset:8276 nv
	scratch_load_b32 v18, off, s33 offset:8280 nv
	scratch_load_b32 v19, off, s33 offset:8284 nv
	scratch_load_b32 v20, off, s33 offset:8288 nv
	scratch_load_b32 v21, off, s33 offset:8292 nv
	scratch_load_b32 v22, off, s33 offset:8296 nv
	scratch_load_b32 v23, off, s33 offset:8300 nv
	scratch_load_b32 v24, off, s33 offset:8304 nv
	scratch_load_b32 v25, off, s33 offset:8308 nv
	scratch_load_b32 v26, off, s33 offset:8312 nv
	scratch_load_b32 v27, off, s33 offset:8316 nv
	scratch_load_b32 v28, off, s33 offset:8320 nv
	scratch_load_b32 v29, off, s33 offset:8324 nv
	scratch_load_b32 v30, off, s33 offset:8328 nv
	scratch_load_b32 v31, off, s33 offset:8332 nv
	scratch_load_b32 v32, off, s33 offset:8336 nv
	scratch_load_b32 v33, off, s33 offset:8340 nv
	scratch_load_b32 v34, off, s33 offset:8344 nv
	scratch_load_b32 v35, off, s33 offset:8348 nv
	scratch_load_b32 v36, off, s33 offset:8352 nv
	scratch_load_b32 v37, off, s33 offset:8356 nv
	scratch_load_b32 v38, off, s33 offset:8360 nv
	scratch_load_b32 v39, off, s33 offset:8364 nv
	scratch_load_b32 v48, off, s33 offset:8372 nv
	scratch_load_b32 v49, off, s33 offset:8376 nv
	scratch_load_b32 v50, off, s33 offset:8380 nv
	scratch_load_b32 v51, off, s33 offset:8384 nv
	scratch_load_b32 v52, off, s33 offset:8388 nv
	scratch_load_b32 v53, off, s33 offset:8392 nv
	scratch_load_b32 v54, off, s33 offset:8396 nv
	scratch_load_b32 v55, off, s33 offset:8400 nv
	scratch_load_b32 v64, off, s33 offset:8404 nv
	scratch_load_b32 v65, off, s33 offset:8408 nv
	scratch_load_b32 v66, off, s33 offset:8412 nv
	scratch_load_b32 v67, off, s33 offset:8416 nv
	scratch_load_b32 v68, off, s33 offset:8420 nv
	scratch_load_b32 v69, off, s33 offset:8424 nv
	scratch_load_b32 v70, off, s33 offset:8428 nv
	scratch_load_b32 v71, off, s33 offset:8432 nv
	scratch_load_b32 v80, off, s33 offset:8436 nv
	scratch_load_b32 v81, off, s33 offset:8440 nv
	scratch_load_b32 v82, off, s33 offset:8444 nv
	scratch_load_b32 v83, off, s33 offset:8448 nv
	scratch_load_b32 v84, off, s33 offset:8452 nv
	scratch_load_b32 v85, off, s33 offset:8456 nv
	scratch_load_b32 v86, off, s33 offset:8460 nv
	s_clause 0x3e                           ; 252-byte Folded Reload
	scratch_load_b32 v87, off, s33 offset:8464 nv
	scratch_load_b32 v96, off, s33 offset:8468 nv
	scratch_load_b32 v97, off, s33 offset:8472 nv
	scratch_load_b32 v98, off, s33 offset:8476 nv
	scratch_load_b32 v99, off, s33 offset:8480 nv
	scratch_load_b32 v100, off, s33 offset:8484 nv
	scratch_load_b32 v101, off, s33 offset:8488 nv
	scratch_load_b32 v102, off, s33 offset:8492 nv
	scratch_load_b32 v103, off, s33 offset:8496 nv
	scratch_load_b32 v112, off, s33 offset:8500 nv
	scratch_load_b32 v113, off, s33 offset:8504 nv
	scratch_load_b32 v114, off, s33 offset:8508 nv
	scratch_load_b32 v115, off, s33 offset:8512 nv
	scratch_load_b32 v116, off, s33 offset:8516 nv
	scratch_load_b32 v117, off, s33 offset:8520 nv
	scratch_load_b32 v118, off, s33 offset:8524 nv
	scratch_load_b32 v119, off, s33 offset:8528 nv
	scratch_load_b32 v128, off, s33 offset:8532 nv
	scratch_load_b32 v129, off, s33 offset:8536 nv
	scratch_load_b32 v130, off, s33 offset:8540 nv
	scratch_load_b32 v131, off, s33 offset:8544 nv
	scratch_load_b32 v132, off, s33 offset:8548 nv
	scratch_load_b32 v133, off, s33 offset:8552 nv
	scratch_load_b32 v134, off, s33 offset:8556 nv
	scratch_load_b32 v135, off, s33 offset:8560 nv
	scratch_load_b32 v144, off, s33 offset:8564 nv
	scratch_load_b32 v145, off, s33 offset:8568 nv
	scratch_load_b32 v146, off, s33 offset:8572 nv
	scratch_load_b32 v147, off, s33 offset:8576 nv
	scratch_load_b32 v148, off, s33 offset:8580 nv
	scratch_load_b32 v149, off, s33 offset:8584 nv
	scratch_load_b32 v150, off, s33 offset:8588 nv
	scratch_load_b32 v151, off, s33 offset:8592 nv
	scratch_load_b32 v160, off, s33 offset:8596 nv
	scratch_load_b32 v161, off, s33 offset:8600 nv
	scratch_load_b32 v162, off, s33 offset:8604 nv
	scratch_load_b32 v163, off, s33 offset:8608 nv
	scratch_load_b32 v164, off, s33 offset:8612 nv
	scratch_load_b32 v165, off, s33 offset:8616 nv
	scratch_load_b32 v166, off, s33 offset:8620 nv
	scratch_load_b32 v167, off, s33 offset:8624 nv
	scratch_load_b32 v176, off, s33 offset:8628 nv
	scratch_load_b32 v177, off, s33 offset:8632 nv
	scratch_load_b32 v178, off, s33 offset:8636 nv
	scratch_load_b32 v179, off, s33 offset:8640 nv
	scratch_load_b32 v180, off, s33 offset:8644 nv
	scratch_load_b32 v181, off, s33 offset:8648 nv
	scratch_load_b32 v182, off, s33 offset:8652 nv
	scratch_load_b32 v183, off, s33 offset:8656 nv
	scratch_load_b32 v192, off, s33 offset:8660 nv
	scratch_load_b32 v193, off, s33 offset:8664 nv
	scratch_load_b32 v194, off, s33 offset:8668 nv
	scratch_load_b32 v195, off, s33 offset:8672 nv
	scratch_load_b32 v196, off, s33 offset:8676 nv
	scratch_load_b32 v197, off, s33 offset:8680 nv
	scratch_load_b32 v198, off, s33 offset:8684 nv
	scratch_load_b32 v199, off, s33 offset:8688 nv
	scratch_load_b32 v208, off, s33 offset:8692 nv
	scratch_load_b32 v209, off, s33 offset:8696 nv
	scratch_load_b32 v210, off, s33 offset:8700 nv
	scratch_load_b32 v211, off, s33 offset:8704 nv
	scratch_load_b32 v212, off, s33 offset:8708 nv
	scratch_load_b32 v213, off, s33 offset:8712 nv
	s_clause 0x3e                           ; 252-byte Folded Reload
	scratch_load_b32 v214, off, s33 offset:8716 nv
	scratch_load_b32 v215, off, s33 offset:8720 nv
	scratch_load_b32 v224, off, s33 offset:8724 nv
	scratch_load_b32 v225, off, s33 offset:8728 nv
	scratch_load_b32 v226, off, s33 offset:8732 nv
	scratch_load_b32 v227, off, s33 offset:8736 nv
	scratch_load_b32 v228, off, s33 offset:8740 nv
	scratch_load_b32 v229, off, s33 offset:8744 nv
	scratch_load_b32 v230, off, s33 offset:8748 nv
	scratch_load_b32 v231, off, s33 offset:8752 nv
	scratch_load_b32 v240, off, s33 offset:8756 nv
	scratch_load_b32 v241, off, s33 offset:8760 nv
	scratch_load_b32 v242, off, s33 offset:8764 nv
	scratch_load_b32 v243, off, s33 offset:8768 nv
	scratch_load_b32 v244, off, s33 offset:8772 nv
	scratch_load_b32 v245, off, s33 offset:8776 nv
	scratch_load_b32 v246, off, s33 offset:8780 nv
	scratch_load_b32 v247, off, s33 offset:8784 nv
	s_set_vgpr_msb 64                       ;  msbs: dst=1 src0=0 src1=0 src2=0
	scratch_load_b32 v0 /*v256*/, off, s33 offset:8788 nv
	scratch_load_b32 v1 /*v257*/, off, s33 offset:8792 nv
	scratch_load_b32 v2 /*v258*/, off, s33 offset:8796 nv
	scratch_load_b32 v3 /*v259*/, off, s33 offset:8800 nv
	scratch_load_b32 v4 /*v260*/, off, s33 offset:8804 nv
	scratch_load_b32 v5 /*v261*/, off, s33 offset:8808 nv
	scratch_load_b32 v6 /*v262*/, off, s33 offset:8812 nv
	scratch_load_b32 v7 /*v263*/, off, s33 offset:8816 nv
	scratch_load_b32 v8 /*v264*/, off, s33 offset:8820 nv
	scratch_load_b32 v9 /*v265*/, off, s33 offset:8824 nv
	scratch_load_b32 v10 /*v266*/, off, s33 offset:8828 nv
	scratch_load_b32 v11 /*v267*/, off, s33 offset:8832 nv
	scratch_load_b32 v12 /*v268*/, off, s33 offset:8836 nv
	scratch_load_b32 v13 /*v269*/, off, s33 offset:8840 nv
	scratch_load_b32 v14 /*v270*/, off, s33 offset:8844 nv
	scratch_load_b32 v15 /*v271*/, off, s33 offset:8848 nv
	scratch_load_b32 v16 /*v272*/, off, s33 offset:8852 nv
	scratch_load_b32 v17 /*v273*/, off, s33 offset:8856 nv
	scratch_load_b32 v18 /*v274*/, off, s33 offset:8860 nv
	scratch_load_b32 v19 /*v275*/, off, s33 offset:8864 nv
	scratch_load_b32 v20 /*v276*/, off, s33 offset:8868 nv
	scratch_load_b32 v21 /*v277*/, off, s33 offset:8872 nv
	scratch_load_b32 v22 /*v278*/, off, s33 offset:8876 nv
	scratch_load_b32 v23 /*v279*/, off, s33 offset:8880 nv
	scratch_load_b32 v24 /*v280*/, off, s33 offset:8884 nv
	scratch_load_b32 v25 /*v281*/, off, s33 offset:8888 nv
	scratch_load_b32 v26 /*v282*/, off, s33 offset:8892 nv
	scratch_load_b32 v27 /*v283*/, off, s33 offset:8896 nv
	scratch_load_b32 v28 /*v284*/, off, s33 offset:8900 nv
	scratch_load_b32 v29 /*v285*/, off, s33 offset:8904 nv
	scratch_load_b32 v30 /*v286*/, off, s33 offset:8908 nv
	scratch_load_b32 v31 /*v287*/, off, s33 offset:8912 nv
	scratch_load_b32 v32 /*v288*/, off, s33 offset:8916 nv
	scratch_load_b32 v33 /*v289*/, off, s33 offset:8920 nv
	scratch_load_b32 v34 /*v290*/, off, s33 offset:8924 nv
	scratch_load_b32 v35 /*v291*/, off, s33 offset:8928 nv
	scratch_load_b32 v36 /*v292*/, off, s33 offset:8932 nv
	scratch_load_b32 v37 /*v293*/, off, s33 offset:8936 nv
	scratch_load_b32 v38 /*v294*/, off, s33 offset:8940 nv
	scratch_load_b32 v39 /*v295*/, off, s33 offset:8944 nv
	scratch_load_b32 v40 /*v296*/, off, s33 offset:8948 nv
	scratch_load_b32 v41 /*v297*/, off, s33 offset:8952 nv
	scratch_load_b32 v42 /*v298*/, off, s33 offset:8956 nv
	scratch_load_b32 v43 /*v299*/, off, s33 offset:8960 nv
	scratch_load_b32 v44 /*v300*/, off, s33 offset:8964 nv
	s_clause 0x3e                           ; 252-byte Folded Reload
	scratch_load_b32 v45 /*v301*/, off, s33 offset:8968 nv
	scratch_load_b32 v46 /*v302*/, off, s33 offset:8972 nv
	scratch_load_b32 v47 /*v303*/, off, s33 offset:8976 nv
	scratch_load_b32 v48 /*v304*/, off, s33 offset:8980 nv
	scratch_load_b32 v49 /*v305*/, off, s33 offset:8984 nv
	scratch_load_b32 v50 /*v306*/, off, s33 offset:8988 nv
	scratch_load_b32 v51 /*v307*/, off, s33 offset:8992 nv
	scratch_load_b32 v52 /*v308*/, off, s33 offset:8996 nv
	scratch_load_b32 v53 /*v309*/, off, s33 offset:9000 nv
	scratch_load_b32 v54 /*v310*/, off, s33 offset:9004 nv
	scratch_load_b32 v55 /*v311*/, off, s33 offset:9008 nv
	scratch_load_b32 v56 /*v312*/, off, s33 offset:9012 nv
	scratch_load_b32 v57 /*v313*/, off, s33 offset:9016 nv
	scratch_load_b32 v58 /*v314*/, off, s33 offset:9020 nv
	scratch_load_b32 v59 /*v315*/, off, s33 offset:9024 nv
	scratch_load_b32 v60 /*v316*/, off, s33 offset:9028 nv
	scratch_load_b32 v61 /*v317*/, off, s33 offset:9032 nv
	scratch_load_b32 v62 /*v318*/, off, s33 offset:9036 nv
	scratch_load_b32 v63 /*v319*/, off, s33 offset:9040 nv
	scratch_load_b32 v64 /*v320*/, off, s33 offset:9044 nv
	scratch_load_b32 v65 /*v321*/, off, s33 offset:9048 nv
	scratch_load_b32 v66 /*v322*/, off, s33 offset:9052 nv
	scratch_load_b32 v67 /*v323*/, off, s33 offset:9056 nv
	scratch_load_b32 v68 /*v324*/, off, s33 offset:9060 nv
	scratch_load_b32 v69 /*v325*/, off, s33 offset:9064 nv
	scratch_load_b32 v70 /*v326*/, off, s33 offset:9068 nv
	scratch_load_b32 v71 /*v327*/, off, s33 offset:9072 nv
	scratch_load_b32 v72 /*v328*/, off, s33 offset:9076 nv
	scratch_load_b32 v73 /*v329*/, off, s33 offset:9080 nv
	scratch_load_b32 v74 /*v330*/, off, s33 offset:9084 nv
	scratch_load_b32 v75 /*v331*/, off, s33 offset:9088 nv
	scratch_load_b32 v76 /*v332*/, off, s33 offset:9092 nv
	scratch_load_b32 v77 /*v333*/, off, s33 offset:9096 nv
	scratch_load_b32 v78 /*v334*/, off, s33 offset:9100 nv
	scratch_load_b32 v79 /*v335*/, off, s33 offset:9104 nv
	scratch_load_b32 v80 /*v336*/, off, s33 offset:9108 nv
	scratch_load_b32 v81 /*v337*/, off, s33 offset:9112 nv
	scratch_load_b32 v82 /*v338*/, off, s33 offset:9116 nv
	scratch_load_b32 v83 /*v339*/, off, s33 offset:9120 nv
	scratch_load_b32 v84 /*v340*/, off, s33 offset:9124 nv
	scratch_load_b32 v85 /*v341*/, off, s33 offset:9128 nv
	scratch_load_b32 v86 /*v342*/, off, s33 offset:9132 nv
	scratch_load_b32 v87 /*v343*/, off, s33 offset:9136 nv
	scratch_load_b32 v88 /*v344*/, off, s33 offset:9140 nv
	scratch_load_b32 v89 /*v345*/, off, s33 offset:9144 nv
	scratch_load_b32 v90 /*v346*/, off, s33 offset:9148 nv
	scratch_load_b32 v91 /*v347*/, off, s33 offset:9152 nv
	scratch_load_b32 v92 /*v348*/, off, s33 offset:9156 nv
	scratch_load_b32 v93 /*v349*/, off, s33 offset:9160 nv
	scratch_load_b32 v94 /*v350*/, off, s33 offset:9164 nv
	scratch_load_b32 v95 /*v351*/, off, s33 offset:9168 nv
	scratch_load_b32 v96 /*v352*/, off, s33 offset:9172 nv
	scratch_load_b32 v97 /*v353*/, off, s33 offset:9176 nv
	scratch_load_b32 v98 /*v354*/, off, s33 offset:9180 nv
	scratch_load_b32 v99 /*v355*/, off, s33 offset:9184 nv
	scratch_load_b32 v100 /*v356*/, off, s33 offset:9188 nv
	scratch_load_b32 v101 /*v357*/, off, s33 offset:9192 nv
	scratch_load_b32 v102 /*v358*/, off, s33 offset:9196 nv
	scratch_load_b32 v103 /*v359*/, off, s33 offset:9200 nv
	scratch_load_b32 v104 /*v360*/, off, s33 offset:9204 nv
	scratch_load_b32 v105 /*v361*/, off, s33 offset:9208 nv
	scratch_load_b32 v106 /*v362*/, off, s33 offset:9212 nv
	scratch_load_b32 v107 /*v363*/, off, s33 offset:9216 nv
	s_clause 0x3e                           ; 252-byte Folded Reload
	scratch_load_b32 v108 /*v364*/, off, s33 offset:9220 nv
	scratch_load_b32 v109 /*v365*/, off, s33 offset:9224 nv
	scratch_load_b32 v110 /*v366*/, off, s33 offset:9228 nv
	scratch_load_b32 v111 /*v367*/, off, s33 offset:9232 nv
	scratch_load_b32 v112 /*v368*/, off, s33 offset:9236 nv
	scratch_load_b32 v113 /*v369*/, off, s33 offset:9240 nv
	scratch_load_b32 v114 /*v370*/, off, s33 offset:9244 nv
	scratch_load_b32 v115 /*v371*/, off, s33 offset:9248 nv
	scratch_load_b32 v116 /*v372*/, off, s33 offset:9252 nv
	scratch_load_b32 v117 /*v373*/, off, s33 offset:9256 nv
	scratch_load_b32 v118 /*v374*/, off, s33 offset:9260 nv
	scratch_load_b32 v119 /*v375*/, off, s33 offset:9264 nv
	scratch_load_b32 v120 /*v376*/, off, s33 offset:9268 nv
	scratch_load_b32 v121 /*v377*/, off, s33 offset:9272 nv
	scratch_load_b32 v122 /*v378*/, off, s33 offset:9276 nv
	scratch_load_b32 v123 /*v379*/, off, s33 offset:9280 nv
	scratch_load_b32 v124 /*v380*/, off, s33 offset:9284 nv
	scratch_load_b32 v125 /*v381*/, off, s33 offset:9288 nv
	scratch_load_b32 v126 /*v382*/, off, s33 offset:9292 nv
	scratch_load_b32 v127 /*v383*/, off, s33 offset:9296 nv
	scratch_load_b32 v128 /*v384*/, off, s33 offset:9300 nv
	scratch_load_b32 v129 /*v385*/, off, s33 offset:9304 nv
	scratch_load_b32 v130 /*v386*/, off, s33 offset:9308 nv
	scratch_load_b32 v131 /*v387*/, off, s33 offset:9312 nv
	scratch_load_b32 v132 /*v388*/, off, s33 offset:9316 nv
	scratch_load_b32 v133 /*v389*/, off, s33 offset:9320 nv
	scratch_load_b32 v134 /*v390*/, off, s33 offset:9324 nv
	scratch_load_b32 v135 /*v391*/, off, s33 offset:9328 nv
	scratch_load_b32 v136 /*v392*/, off, s33 offset:9332 nv
	scratch_load_b32 v137 /*v393*/, off, s33 offset:9336 nv
	scratch_load_b32 v138 /*v394*/, off, s33 offset:9340 nv
	scratch_load_b32 v139 /*v395*/, off, s33 offset:9344 nv
	scratch_load_b32 v140 /*v396*/, off, s33 offset:9348 nv
	scratch_load_b32 v141 /*v397*/, off, s33 offset:9352 nv
	scratch_load_b32 v142 /*v398*/, off, s33 offset:9356 nv
	scratch_load_b32 v143 /*v399*/, off, s33 offset:9360 nv
	scratch_load_b32 v144 /*v400*/, off, s33 offset:9364 nv
	scratch_load_b32 v145 /*v401*/, off, s33 offset:9368 nv
	scratch_load_b32 v146 /*v402*/, off, s33 offset:9372 nv
	scratch_load_b32 v147 /*v403*/, off, s33 offset:9376 nv
	scratch_load_b32 v148 /*v404*/, off, s33 offset:9380 nv
	scratch_load_b32 v149 /*v405*/, off, s33 offset:9384 nv
	scratch_load_b32 v150 /*v406*/, off, s33 offset:9388 nv
	scratch_load_b32 v151 /*v407*/, off, s33 offset:9392 nv
	scratch_load_b32 v152 /*v408*/, off, s33 offset:9396 nv
	scratch_load_b32 v153 /*v409*/, off, s33 offset:9400 nv
	scratch_load_b32 v154 /*v410*/, off, s33 offset:9404 nv
	scratch_load_b32 v155 /*v411*/, off, s33 offset:9408 nv
	scratch_load_b32 v156 /*v412*/, off, s33 offset:9412 nv
	scratch_load_b32 v157 /*v413*/, off, s33 offset:9416 nv
	scratch_load_b32 v158 /*v414*/, off, s33 offset:9420 nv
	scratch_load_b32 v159 /*v415*/, off, s33 offset:9424 nv
	scratch_load_b32 v160 /*v416*/, off, s33 offset:9428 nv
	scratch_load_b32 v161 /*v417*/, off, s33 offset:9432 nv
	scratch_load_b32 v162 /*v418*/, off, s33 offset:9436 nv
	scratch_load_b32 v163 /*v419*/, off, s33 offset:9440 nv
	scratch_load_b32 v164 /*v420*/, off, s33 offset:9444 nv
	scratch_load_b32 v165 /*v421*/, off, s33 offset:9448 nv
	scratch_load_b32 v166 /*v422*/, off, s33 offset:9452 nv
	scratch_load_b32 v167 /*v423*/, off, s33 offset:9456 nv
	scratch_load_b32 v168 /*v424*/, off, s33 offset:9460 nv
	scratch_load_b32 v169 /*v425*/, off, s33 offset:9464 nv
	scratch_load_b32 v170 /*v426*/, off, s33 offset:9468 nv
	s_clause 0x3e                           ; 252-byte Folded Reload
	scratch_load_b32 v171 /*v427*/, off, s33 offset:9472 nv
	scratch_load_b32 v172 /*v428*/, off, s33 offset:9476 nv
	scratch_load_b32 v173 /*v429*/, off, s33 offset:9480 nv
	scratch_load_b32 v174 /*v430*/, off, s33 offset:9484 nv
	scratch_load_b32 v175 /*v431*/, off, s33 offset:9488 nv
	scratch_load_b32 v176 /*v432*/, off, s33 offset:9492 nv
	scratch_load_b32 v177 /*v433*/, off, s33 offset:9496 nv
	scratch_load_b32 v178 /*v434*/, off, s33 offset:9500 nv
	scratch_load_b32 v179 /*v435*/, off, s33 offset:9504 nv
	scratch_load_b32 v180 /*v436*/, off, s33 offset:9508 nv
	scratch_load_b32 v181 /*v437*/, off, s33 offset:9512 nv
	scratch_load_b32 v182 /*v438*/, off, s33 offset:9516 nv
	scratch_load_b32 v183 /*v439*/, off, s33 offset:9520 nv
	scratch_load_b32 v184 /*v440*/, off, s33 offset:9524 nv
	scratch_load_b32 v185 /*v441*/, off, s33 offset:9528 nv
	scratch_load_b32 v186 /*v442*/, off, s33 offset:9532 nv
	scratch_load_b32 v187 /*v443*/, off, s33 offset:9536 nv
	scratch_load_b32 v188 /*v444*/, off, s33 offset:9540 nv
	scratch_load_b32 v189 /*v445*/, off, s33 offset:9544 nv
	scratch_load_b32 v190 /*v446*/, off, s33 offset:9548 nv
	scratch_load_b32 v191 /*v447*/, off, s33 offset:9552 nv
	scratch_load_b32 v192 /*v448*/, off, s33 offset:9556 nv
	scratch_load_b32 v193 /*v449*/, off, s33 offset:9560 nv
	scratch_load_b32 v194 /*v450*/, off, s33 offset:9564 nv
	scratch_load_b32 v195 /*v451*/, off, s33 offset:9568 nv
	scratch_load_b32 v196 /*v452*/, off, s33 offset:9572 nv
	scratch_load_b32 v197 /*v453*/, off, s33 offset:9576 nv
	scratch_load_b32 v198 /*v454*/, off, s33 offset:9580 nv
	scratch_load_b32 v199 /*v455*/, off, s33 offset:9584 nv
	scratch_load_b32 v200 /*v456*/, off, s33 offset:9588 nv
	scratch_load_b32 v201 /*v457*/, off, s33 offset:9592 nv
	scratch_load_b32 v202 /*v458*/, off, s33 offset:9596 nv
	scratch_load_b32 v203 /*v459*/, off, s33 offset:9600 nv
	scratch_load_b32 v204 /*v460*/, off, s33 offset:9604 nv
	scratch_load_b32 v205 /*v461*/, off, s33 offset:9608 nv
	scratch_load_b32 v206 /*v462*/, off, s33 offset:9612 nv
	scratch_load_b32 v207 /*v463*/, off, s33 offset:9616 nv
	scratch_load_b32 v208 /*v464*/, off, s33 offset:9620 nv
	scratch_load_b32 v209 /*v465*/, off, s33 offset:9624 nv
	scratch_load_b32 v210 /*v466*/, off, s33 offset:9628 nv
	scratch_load_b32 v211 /*v467*/, off, s33 offset:9632 nv
	scratch_load_b32 v212 /*v468*/, off, s33 offset:9636 nv
	scratch_load_b32 v213 /*v469*/, off, s33 offset:9640 nv
	scratch_load_b32 v214 /*v470*/, off, s33 offset:9644 nv
	scratch_load_b32 v215 /*v471*/, off, s33 offset:9648 nv
	scratch_load_b32 v216 /*v472*/, off, s33 offset:9652 nv
	scratch_load_b32 v217 /*v473*/, off, s33 offset:9656 nv
	scratch_load_b32 v218 /*v474*/, off, s33 offset:9660 nv
	scratch_load_b32 v219 /*v475*/, off, s33 offset:9664 nv
	scratch_load_b32 v220 /*v476*/, off, s33 offset:9668 nv
	scratch_load_b32 v221 /*v477*/, off, s33 offset:9672 nv
	scratch_load_b32 v222 /*v478*/, off, s33 offset:9676 nv
	scratch_load_b32 v223 /*v479*/, off, s33 offset:9680 nv
	scratch_load_b32 v224 /*v480*/, off, s33 offset:9684 nv
	scratch_load_b32 v225 /*v481*/, off, s33 offset:9688 nv
	scratch_load_b32 v226 /*v482*/, off, s33 offset:9692 nv
	scratch_load_b32 v227 /*v483*/, off, s33 offset:9696 nv
	scratch_load_b32 v228 /*v484*/, off, s33 offset:9700 nv
	scratch_load_b32 v229 /*v485*/, off, s33 offset:9704 nv
	scratch_load_b32 v230 /*v486*/, off, s33 offset:9708 nv
	scratch_load_b32 v231 /*v487*/, off, s33 offset:9712 nv
	scratch_load_b32 v232 /*v488*/, off, s33 offset:9716 nv
	scratch_load_b32 v233 /*v489*/, off, s33 offset:9720 nv
	s_clause 0x3e                           ; 252-byte Folded Reload
	scratch_load_b32 v234 /*v490*/, off, s33 offset:9724 nv
	scratch_load_b32 v235 /*v491*/, off, s33 offset:9728 nv
	scratch_load_b32 v236 /*v492*/, off, s33 offset:9732 nv
	scratch_load_b32 v237 /*v493*/, off, s33 offset:9736 nv
	scratch_load_b32 v238 /*v494*/, off, s33 offset:9740 nv
	scratch_load_b32 v239 /*v495*/, off, s33 offset:9744 nv
	scratch_load_b32 v240 /*v496*/, off, s33 offset:9748 nv
	scratch_load_b32 v241 /*v497*/, off, s33 offset:9752 nv
	scratch_load_b32 v242 /*v498*/, off, s33 offset:9756 nv
	scratch_load_b32 v243 /*v499*/, off, s33 offset:9760 nv
	scratch_load_b32 v244 /*v500*/, off, s33 offset:9764 nv
	scratch_load_b32 v245 /*v501*/, off, s33 offset:9768 nv
	scratch_load_b32 v246 /*v502*/, off, s33 offset:9772 nv
	scratch_load_b32 v247 /*v503*/, off, s33 offset:9776 nv
	scratch_load_b32 v248 /*v504*/, off, s33 offset:9780 nv
	scratch_load_b32 v249 /*v505*/, off, s33 offset:9784 nv
	scratch_load_b32 v250 /*v506*/, off, s33 offset:9788 nv
	scratch_load_b32 v251 /*v507*/, off, s33 offset:9792 nv
	scratch_load_b32 v252 /*v508*/, off, s33 offset:9796 nv
	scratch_load_b32 v253 /*v509*/, off, s33 offset:9800 nv
	scratch_load_b32 v254 /*v510*/, off, s33 offset:9804 nv
	scratch_load_b32 v255 /*v511*/, off, s33 offset:9808 nv
	s_set_vgpr_msb 0x4080                   ;  msbs: dst=2 src0=0 src1=0 src2=0
	scratch_load_b32 v0 /*v512*/, off, s33 offset:9812 nv
	scratch_load_b32 v1 /*v513*/, off, s33 offset:9816 nv
	scratch_load_b32 v2 /*v514*/, off, s33 offset:9820 nv
	scratch_load_b32 v3 /*v515*/, off, s33 offset:9824 nv
	scratch_load_b32 v4 /*v516*/, off, s33 offset:9828 nv
	scratch_load_b32 v5 /*v517*/, off, s33 offset:9832 nv
	scratch_load_b32 v6 /*v518*/, off, s33 offset:9836 nv
	scratch_load_b32 v7 /*v519*/, off, s33 offset:9840 nv
	scratch_load_b32 v8 /*v520*/, off, s33 offset:9844 nv
	scratch_load_b32 v9 /*v521*/, off, s33 offset:9848 nv
	scratch_load_b32 v10 /*v522*/, off, s33 offset:9852 nv
	scratch_load_b32 v11 /*v523*/, off, s33 offset:9856 nv
	scratch_load_b32 v12 /*v524*/, off, s33 offset:9860 nv
	scratch_load_b32 v13 /*v525*/, off, s33 offset:9864 nv
	scratch_load_b32 v14 /*v526*/, off, s33 offset:9868 nv
	scratch_load_b32 v15 /*v527*/, off, s33 offset:9872 nv
	scratch_load_b32 v16 /*v528*/, off, s33 offset:9876 nv
	scratch_load_b32 v17 /*v529*/, off, s33 offset:9880 nv
	scratch_load_b32 v18 /*v530*/, off, s33 offset:9884 nv
	scratch_load_b32 v19 /*v531*/, off, s33 offset:9888 nv
	scratch_load_b32 v20 /*v532*/, off, s33 offset:9892 nv
	scratch_load_b32 v21 /*v533*/, off, s33 offset:9896 nv
	scratch_load_b32 v22 /*v534*/, off, s33 offset:9900 nv
	scratch_load_b32 v23 /*v535*/, off, s33 offset:9904 nv
	scratch_load_b32 v24 /*v536*/, off, s33 offset:9908 nv
	scratch_load_b32 v25 /*v537*/, off, s33 offset:9912 nv
	scratch_load_b32 v26 /*v538*/, off, s33 offset:9916 nv
	scratch_load_b32 v27 /*v539*/, off, s33 offset:9920 nv
	scratch_load_b32 v28 /*v540*/, off, s33 offset:9924 nv
	scratch_load_b32 v29 /*v541*/, off, s33 offset:9928 nv
	scratch_load_b32 v30 /*v542*/, off, s33 offset:9932 nv
	scratch_load_b32 v31 /*v543*/, off, s33 offset:9936 nv
	scratch_load_b32 v32 /*v544*/, off, s33 offset:9940 nv
	scratch_load_b32 v33 /*v545*/, off, s33 offset:9944 nv
	scratch_load_b32 v34 /*v546*/, off, s33 offset:9948 nv
	scratch_load_b32 v35 /*v547*/, off, s33 offset:9952 nv
	scratch_load_b32 v36 /*v548*/, off, s33 offset:9956 nv
	scratch_load_b32 v37 /*v549*/, off, s33 offset:9960 nv
	scratch_load_b32 v38 /*v550*/, off, s33 offset:9964 nv
	scratch_load_b32 v39 /*v551*/, off, s33 offset:9968 nv
	scratch_load_b32 v40 /*v552*/, off, s33 offset:9972 nv
	s_clause 0x3e                           ; 252-byte Folded Reload
	scratch_load_b32 v41 /*v553*/, off, s33 offset:9976 nv
	scratch_load_b32 v42 /*v554*/, off, s33 offset:9980 nv
	scratch_load_b32 v43 /*v555*/, off, s33 offset:9984 nv
	scratch_load_b32 v44 /*v556*/, off, s33 offset:9988 nv
	scratch_load_b32 v45 /*v557*/, off, s33 offset:9992 nv
	scratch_load_b32 v46 /*v558*/, off, s33 offset:9996 nv
	scratch_load_b32 v47 /*v559*/, off, s33 offset:10000 nv
	scratch_load_b32 v48 /*v560*/, off, s33 offset:10004 nv
	scratch_load_b32 v49 /*v561*/, off, s33 offset:10008 nv
	scratch_load_b32 v50 /*v562*/, off, s33 offset:10012 nv
	scratch_load_b32 v51 /*v563*/, off, s33 offset:10016 nv
	scratch_load_b32 v52 /*v564*/, off, s33 offset:10020 nv
	scratch_load_b32 v53 /*v565*/, off, s33 offset:10024 nv
	scratch_load_b32 v54 /*v566*/, off, s33 offset:10028 nv
	scratch_load_b32 v55 /*v567*/, off, s33 offset:10032 nv
	scratch_load_b32 v56 /*v568*/, off, s33 offset:10036 nv
	scratch_load_b32 v57 /*v569*/, off, s33 offset:10040 nv
	scratch_load_b32 v58 /*v570*/, off, s33 offset:10044 nv
	scratch_load_b32 v59 /*v571*/, off, s33 offset:10048 nv
	scratch_load_b32 v60 /*v572*/, off, s33 offset:10052 nv
	scratch_load_b32 v61 /*v573*/, off, s33 offset:10056 nv
	scratch_load_b32 v62 /*v574*/, off, s33 offset:10060 nv
	scratch_load_b32 v63 /*v575*/, off, s33 offset:10064 nv
	scratch_load_b32 v64 /*v576*/, off, s33 offset:10068 nv
	scratch_load_b32 v65 /*v577*/, off, s33 offset:10072 nv
	scratch_load_b32 v66 /*v578*/, off, s33 offset:10076 nv
	scratch_load_b32 v67 /*v579*/, off, s33 offset:10080 nv
	scratch_load_b32 v68 /*v580*/, off, s33 offset:10084 nv
	scratch_load_b32 v69 /*v581*/, off, s33 offset:10088 nv
	scratch_load_b32 v70 /*v582*/, off, s33 offset:10092 nv
	scratch_load_b32 v71 /*v583*/, off, s33 offset:10096 nv
	scratch_load_b32 v72 /*v584*/, off, s33 offset:10100 nv
	scratch_load_b32 v73 /*v585*/, off, s33 offset:10104 nv
	scratch_load_b32 v74 /*v586*/, off, s33 offset:10108 nv
	scratch_load_b32 v75 /*v587*/, off, s33 offset:10112 nv
	scratch_load_b32 v76 /*v588*/, off, s33 offset:10116 nv
	scratch_load_b32 v77 /*v589*/, off, s33 offset:10120 nv
	scratch_load_b32 v78 /*v590*/, off, s33 offset:10124 nv
	scratch_load_b32 v79 /*v591*/, off, s33 offset:10128 nv
	scratch_load_b32 v80 /*v592*/, off, s33 offset:10132 nv
	scratch_load_b32 v81 /*v593*/, off, s33 offset:10136 nv
	scratch_load_b32 v82 /*v594*/, off, s33 offset:10140 nv
	scratch_load_b32 v83 /*v595*/, off, s33 offset:10144 nv
	scratch_load_b32 v84 /*v596*/, off, s33 offset:10148 nv
	scratch_load_b32 v85 /*v597*/, off, s33 offset:10152 nv
	scratch_load_b32 v86 /*v598*/, off, s33 offset:10156 nv
	scratch_load_b32 v87 /*v599*/, off, s33 offset:10160 nv
	scratch_load_b32 v88 /*v600*/, off, s33 offset:10164 nv
	scratch_load_b32 v89 /*v601*/, off, s33 offset:10168 nv
	scratch_load_b32 v90 /*v602*/, off, s33 offset:10172 nv
	scratch_load_b32 v91 /*v603*/, off, s33 offset:10176 nv
	scratch_load_b32 v92 /*v604*/, off, s33 offset:10180 nv
	scratch_load_b32 v93 /*v605*/, off, s33 offset:10184 nv
	scratch_load_b32 v94 /*v606*/, off, s33 offset:10188 nv
	scratch_load_b32 v95 /*v607*/, off, s33 offset:10192 nv
	scratch_load_b32 v96 /*v608*/, off, s33 offset:10196 nv
	scratch_load_b32 v97 /*v609*/, off, s33 offset:10200 nv
	scratch_load_b32 v98 /*v610*/, off, s33 offset:10204 nv
	scratch_load_b32 v99 /*v611*/, off, s33 offset:10208 nv
	scratch_load_b32 v100 /*v612*/, off, s33 offset:10212 nv
	scratch_load_b32 v101 /*v613*/, off, s33 offset:10216 nv
	scratch_load_b32 v102 /*v614*/, off, s33 offset:10220 nv
	scratch_load_b32 v103 /*v615*/, off, s33 offset:10224 nv
	s_clause 0x3e                           ; 252-byte Folded Reload
	scratch_load_b32 v104 /*v616*/, off, s33 offset:10228 nv
	scratch_load_b32 v105 /*v617*/, off, s33 offset:10232 nv
	scratch_load_b32 v106 /*v618*/, off, s33 offset:10236 nv
	scratch_load_b32 v107 /*v619*/, off, s33 offset:10240 nv
	scratch_load_b32 v108 /*v620*/, off, s33 offset:10244 nv
	scratch_load_b32 v109 /*v621*/, off, s33 offset:10248 nv
	scratch_load_b32 v110 /*v622*/, off, s33 offset:10252 nv
	scratch_load_b32 v111 /*v623*/, off, s33 offset:10256 nv
	scratch_load_b32 v112 /*v624*/, off, s33 offset:10260 nv
	scratch_load_b32 v113 /*v625*/, off, s33 offset:10264 nv
	scratch_load_b32 v114 /*v626*/, off, s33 offset:10268 nv
	scratch_load_b32 v115 /*v627*/, off, s33 offset:10272 nv
	scratch_load_b32 v116 /*v628*/, off, s33 offset:10276 nv
	scratch_load_b32 v117 /*v629*/, off, s33 offset:10280 nv
	scratch_load_b32 v118 /*v630*/, off, s33 offset:10284 nv
	scratch_load_b32 v119 /*v631*/, off, s33 offset:10288 nv
	scratch_load_b32 v120 /*v632*/, off, s33 offset:10292 nv
	scratch_load_b32 v121 /*v633*/, off, s33 offset:10296 nv
	scratch_load_b32 v122 /*v634*/, off, s33 offset:10300 nv
	scratch_load_b32 v123 /*v635*/, off, s33 offset:10304 nv
	scratch_load_b32 v124 /*v636*/, off, s33 offset:10308 nv
	scratch_load_b32 v125 /*v637*/, off, s33 offset:10312 nv
	scratch_load_b32 v126 /*v638*/, off, s33 offset:10316 nv
	scratch_load_b32 v127 /*v639*/, off, s33 offset:10320 nv
	scratch_load_b32 v128 /*v640*/, off, s33 offset:10324 nv
	scratch_load_b32 v129 /*v641*/, off, s33 offset:10328 nv
	scratch_load_b32 v130 /*v642*/, off, s33 offset:10332 nv
	scratch_load_b32 v131 /*v643*/, off, s33 offset:10336 nv
	scratch_load_b32 v132 /*v644*/, off, s33 offset:10340 nv
	scratch_load_b32 v133 /*v645*/, off, s33 offset:10344 nv
	scratch_load_b32 v134 /*v646*/, off, s33 offset:10348 nv
	scratch_load_b32 v135 /*v647*/, off, s33 offset:10352 nv
	scratch_load_b32 v136 /*v648*/, off, s33 offset:10356 nv
	scratch_load_b32 v137 /*v649*/, off, s33 offset:10360 nv
	scratch_load_b32 v138 /*v650*/, off, s33 offset:10364 nv
	scratch_load_b32 v139 /*v651*/, off, s33 offset:10368 nv
	scratch_load_b32 v140 /*v652*/, off, s33 offset:10372 nv
	scratch_load_b32 v141 /*v653*/, off, s33 offset:10376 nv
	scratch_load_b32 v142 /*v654*/, off, s33 offset:10380 nv
	scratch_load_b32 v143 /*v655*/, off, s33 offset:10384 nv
	scratch_load_b32 v144 /*v656*/, off, s33 offset:10388 nv
	scratch_load_b32 v145 /*v657*/, off, s33 offset:10392 nv
	scratch_load_b32 v146 /*v658*/, off, s33 offset:10396 nv
	scratch_load_b32 v147 /*v659*/, off, s33 offset:10400 nv
	scratch_load_b32 v148 /*v660*/, off, s33 offset:10404 nv
	scratch_load_b32 v149 /*v661*/, off, s33 offset:10408 nv
	scratch_load_b32 v150 /*v662*/, off, s33 offset:10412 nv
	scratch_load_b32 v151 /*v663*/, off, s33 offset:10416 nv
	scratch_load_b32 v152 /*v664*/, off, s33 offset:10420 nv
	scratch_load_b32 v153 /*v665*/, off, s33 offset:10424 nv
	scratch_load_b32 v154 /*v666*/, off, s33 offset:10428 nv
	scratch_load_b32 v155 /*v667*/, off, s33 offset:10432 nv
	scratch_load_b32 v156 /*v668*/, off, s33 offset:10436 nv
	scratch_load_b32 v157 /*v669*/, off, s33 offset:10440 nv
	scratch_load_b32 v158 /*v670*/, off, s33 offset:10444 nv
	scratch_load_b32 v159 /*v671*/, off, s33 offset:10448 nv
	scratch_load_b32 v160 /*v672*/, off, s33 offset:10452 nv
	scratch_load_b32 v161 /*v673*/, off, s33 offset:10456 nv
	scratch_load_b32 v162 /*v674*/, off, s33 offset:10460 nv
	scratch_load_b32 v163 /*v675*/, off, s33 offset:10464 nv
	scratch_load_b32 v164 /*v676*/, off, s33 offset:10468 nv
	scratch_load_b32 v165 /*v677*/, off, s33 offset:10472 nv
	scratch_load_b32 v166 /*v678*/, off, s33 offset:10476 nv
	s_clause 0x3e                           ; 252-byte Folded Reload
	scratch_load_b32 v167 /*v679*/, off, s33 offset:10480 nv
	scratch_load_b32 v168 /*v680*/, off, s33 offset:10484 nv
	scratch_load_b32 v169 /*v681*/, off, s33 offset:10488 nv
	scratch_load_b32 v170 /*v682*/, off, s33 offset:10492 nv
	scratch_load_b32 v171 /*v683*/, off, s33 offset:10496 nv
	scratch_load_b32 v172 /*v684*/, off, s33 offset:10500 nv
	scratch_load_b32 v173 /*v685*/, off, s33 offset:10504 nv
	scratch_load_b32 v174 /*v686*/, off, s33 offset:10508 nv
	scratch_load_b32 v175 /*v687*/, off, s33 offset:10512 nv
	scratch_load_b32 v176 /*v688*/, off, s33 offset:10516 nv
	scratch_load_b32 v177 /*v689*/, off, s33 offset:10520 nv
	scratch_load_b32 v178 /*v690*/, off, s33 offset:10524 nv
	scratch_load_b32 v179 /*v691*/, off, s33 offset:10528 nv
	scratch_load_b32 v180 /*v692*/, off, s33 offset:10532 nv
	scratch_load_b32 v181 /*v693*/, off, s33 offset:10536 nv
	scratch_load_b32 v182 /*v694*/, off, s33 offset:10540 nv
	scratch_load_b32 v183 /*v695*/, off, s33 offset:10544 nv
	scratch_load_b32 v184 /*v696*/, off, s33 offset:10548 nv
	scratch_load_b32 v185 /*v697*/, off, s33 offset:10552 nv
	scratch_load_b32 v186 /*v698*/, off, s33 offset:10556 nv
	scratch_load_b32 v187 /*v699*/, off, s33 offset:10560 nv
	scratch_load_b32 v188 /*v700*/, off, s33 offset:10564 nv
	scratch_load_b32 v189 /*v701*/, off, s33 offset:10568 nv
	scratch_load_b32 v190 /*v702*/, off, s33 offset:10572 nv
	scratch_load_b32 v191 /*v703*/, off, s33 offset:10576 nv
	scratch_load_b32 v192 /*v704*/, off, s33 offset:10580 nv
	scratch_load_b32 v193 /*v705*/, off, s33 offset:10584 nv
	scratch_load_b32 v194 /*v706*/, off, s33 offset:10588 nv
	scratch_load_b32 v195 /*v707*/, off, s33 offset:10592 nv
	scratch_load_b32 v196 /*v708*/, off, s33 offset:10596 nv
	scratch_load_b32 v197 /*v709*/, off, s33 offset:10600 nv
	scratch_load_b32 v198 /*v710*/, off, s33 offset:10604 nv
	scratch_load_b32 v199 /*v711*/, off, s33 offset:10608 nv
	scratch_load_b32 v200 /*v712*/, off, s33 offset:10612 nv
	scratch_load_b32 v201 /*v713*/, off, s33 offset:10616 nv
	scratch_load_b32 v202 /*v714*/, off, s33 offset:10620 nv
	scratch_load_b32 v203 /*v715*/, off, s33 offset:10624 nv
	scratch_load_b32 v204 /*v716*/, off, s33 offset:10628 nv
	scratch_load_b32 v205 /*v717*/, off, s33 offset:10632 nv
	scratch_load_b32 v206 /*v718*/, off, s33 offset:10636 nv
	scratch_load_b32 v207 /*v719*/, off, s33 offset:10640 nv
	scratch_load_b32 v208 /*v720*/, off, s33 offset:10644 nv
	scratch_load_b32 v209 /*v721*/, off, s33 offset:10648 nv
	scratch_load_b32 v210 /*v722*/, off, s33 offset:10652 nv
	scratch_load_b32 v211 /*v723*/, off, s33 offset:10656 nv
	scratch_load_b32 v212 /*v724*/, off, s33 offset:10660 nv
	scratch_load_b32 v213 /*v725*/, off, s33 offset:10664 nv
	scratch_load_b32 v214 /*v726*/, off, s33 offset:10668 nv
	scratch_load_b32 v215 /*v727*/, off, s33 offset:10672 nv
	scratch_load_b32 v216 /*v728*/, off, s33 offset:10676 nv
	scratch_load_b32 v217 /*v729*/, off, s33 offset:10680 nv
	scratch_load_b32 v218 /*v730*/, off, s33 offset:10684 nv
	scratch_load_b32 v219 /*v731*/, off, s33 offset:10688 nv
	scratch_load_b32 v220 /*v732*/, off, s33 offset:10692 nv
	scratch_load_b32 v221 /*v733*/, off, s33 offset:10696 nv
	scratch_load_b32 v222 /*v734*/, off, s33 offset:10700 nv
	scratch_load_b32 v223 /*v735*/, off, s33 offset:10704 nv
	scratch_load_b32 v224 /*v736*/, off, s33 offset:10708 nv
	scratch_load_b32 v225 /*v737*/, off, s33 offset:10712 nv
	scratch_load_b32 v226 /*v738*/, off, s33 offset:10716 nv
	scratch_load_b32 v227 /*v739*/, off, s33 offset:10720 nv
	scratch_load_b32 v228 /*v740*/, off, s33 offset:10724 nv
	scratch_load_b32 v229 /*v741*/, off, s33 offset:10728 nv
	s_clause 0x3e                           ; 252-byte Folded Reload
	scratch_load_b32 v230 /*v742*/, off, s33 offset:10732 nv
	scratch_load_b32 v231 /*v743*/, off, s33 offset:10736 nv
	scratch_load_b32 v232 /*v744*/, off, s33 offset:10740 nv
	scratch_load_b32 v233 /*v745*/, off, s33 offset:10744 nv
	scratch_load_b32 v234 /*v746*/, off, s33 offset:10748 nv
	scratch_load_b32 v235 /*v747*/, off, s33 offset:10752 nv
	scratch_load_b32 v236 /*v748*/, off, s33 offset:10756 nv
	scratch_load_b32 v237 /*v749*/, off, s33 offset:10760 nv
	scratch_load_b32 v238 /*v750*/, off, s33 offset:10764 nv
	scratch_load_b32 v239 /*v751*/, off, s33 offset:10768 nv
	scratch_load_b32 v240 /*v752*/, off, s33 offset:10772 nv
	scratch_load_b32 v241 /*v753*/, off, s33 offset:10776 nv
	scratch_load_b32 v242 /*v754*/, off, s33 offset:10780 nv
	scratch_load_b32 v243 /*v755*/, off, s33 offset:10784 nv
	scratch_load_b32 v244 /*v756*/, off, s33 offset:10788 nv
	scratch_load_b32 v245 /*v757*/, off, s33 offset:10792 nv
	scratch_load_b32 v246 /*v758*/, off, s33 offset:10796 nv
	scratch_load_b32 v247 /*v759*/, off, s33 offset:10800 nv
	scratch_load_b32 v248 /*v760*/, off, s33 offset:10804 nv
	scratch_load_b32 v249 /*v761*/, off, s33 offset:10808 nv
	scratch_load_b32 v250 /*v762*/, off, s33 offset:10812 nv
	scratch_load_b32 v251 /*v763*/, off, s33 offset:10816 nv
	scratch_load_b32 v252 /*v764*/, off, s33 offset:10820 nv
	scratch_load_b32 v253 /*v765*/, off, s33 offset:10824 nv
	scratch_load_b32 v254 /*v766*/, off, s33 offset:10828 nv
	scratch_load_b32 v255 /*v767*/, off, s33 offset:10832 nv
	s_set_vgpr_msb 0x80c0                   ;  msbs: dst=3 src0=0 src1=0 src2=0
	scratch_load_b32 v0 /*v768*/, off, s33 offset:10836 nv
	scratch_load_b32 v1 /*v769*/, off, s33 offset:10840 nv
	scratch_load_b32 v2 /*v770*/, off, s33 offset:10844 nv
	scratch_load_b32 v3 /*v771*/, off, s33 offset:10848 nv
	scratch_load_b32 v4 /*v772*/, off, s33 offset:10852 nv
	scratch_load_b32 v5 /*v773*/, off, s33 offset:10856 nv
	scratch_load_b32 v6 /*v774*/, off, s33 offset:10860 nv
	scratch_load_b32 v7 /*v775*/, off, s33 offset:10864 nv
	scratch_load_b32 v8 /*v776*/, off, s33 offset:10868 nv
	scratch_load_b32 v9 /*v777*/, off, s33 offset:10872 nv
	scratch_load_b32 v10 /*v778*/, off, s33 offset:10876 nv
	scratch_load_b32 v11 /*v779*/, off, s33 offset:10880 nv
	scratch_load_b32 v12 /*v780*/, off, s33 offset:10884 nv
	scratch_load_b32 v13 /*v781*/, off, s33 offset:10888 nv
	scratch_load_b32 v14 /*v782*/, off, s33 offset:10892 nv
	scratch_load_b32 v15 /*v783*/, off, s33 offset:10896 nv
	scratch_load_b32 v16 /*v784*/, off, s33 offset:10900 nv
	scratch_load_b32 v17 /*v785*/, off, s33 offset:10904 nv
	scratch_load_b32 v18 /*v786*/, off, s33 offset:10908 nv
	scratch_load_b32 v19 /*v787*/, off, s33 offset:10912 nv
	scratch_load_b32 v20 /*v788*/, off, s33 offset:10916 nv
	scratch_load_b32 v21 /*v789*/, off, s33 offset:10920 nv
	scratch_load_b32 v22 /*v790*/, off, s33 offset:10924 nv
	scratch_load_b32 v23 /*v791*/, off, s33 offset:10928 nv
	scratch_load_b32 v24 /*v792*/, off, s33 offset:10932 nv
	scratch_load_b32 v25 /*v793*/, off, s33 offset:10936 nv
	scratch_load_b32 v26 /*v794*/, off, s33 offset:10940 nv
	scratch_load_b32 v27 /*v795*/, off, s33 offset:10944 nv
	scratch_load_b32 v28 /*v796*/, off, s33 offset:10948 nv
	scratch_load_b32 v29 /*v797*/, off, s33 offset:10952 nv
	scratch_load_b32 v30 /*v798*/, off, s33 offset:10956 nv
	scratch_load_b32 v31 /*v799*/, off, s33 offset:10960 nv
	scratch_load_b32 v32 /*v800*/, off, s33 offset:10964 nv
	scratch_load_b32 v33 /*v801*/, off, s33 offset:10968 nv
	scratch_load_b32 v34 /*v802*/, off, s33 offset:10972 nv
	scratch_load_b32 v35 /*v803*/, off, s33 offset:10976 nv
	scratch_load_b32 v36 /*v804*/, off, s33 offset:10980 nv
	s_clause 0x3e                           ; 252-byte Folded Reload
	scratch_load_b32 v37 /*v805*/, off, s33 offset:10984 nv
	scratch_load_b32 v38 /*v806*/, off, s33 offset:10988 nv
	scratch_load_b32 v39 /*v807*/, off, s33 offset:10992 nv
	scratch_load_b32 v40 /*v808*/, off, s33 offset:10996 nv
	scratch_load_b32 v41 /*v809*/, off, s33 offset:11000 nv
	scratch_load_b32 v42 /*v810*/, off, s33 offset:11004 nv
	scratch_load_b32 v43 /*v811*/, off, s33 offset:11008 nv
	scratch_load_b32 v44 /*v812*/, off, s33 offset:11012 nv
	scratch_load_b32 v45 /*v813*/, off, s33 offset:11016 nv
	scratch_load_b32 v46 /*v814*/, off, s33 offset:11020 nv
	scratch_load_b32 v47 /*v815*/, off, s33 offset:11024 nv
	scratch_load_b32 v48 /*v816*/, off, s33 offset:11028 nv
	scratch_load_b32 v49 /*v817*/, off, s33 offset:11032 nv
	scratch_load_b32 v50 /*v818*/, off, s33 offset:11036 nv
	scratch_load_b32 v51 /*v819*/, off, s33 offset:11040 nv
	scratch_load_b32 v52 /*v820*/, off, s33 offset:11044 nv
	scratch_load_b32 v53 /*v821*/, off, s33 offset:11048 nv
	scratch_load_b32 v54 /*v822*/, off, s33 offset:11052 nv
	scratch_load_b32 v55 /*v823*/, off, s33 offset:11056 nv
	scratch_load_b32 v56 /*v824*/, off, s33 offset:11060 nv
	scratch_load_b32 v57 /*v825*/, off, s33 offset:11064 nv
	scratch_load_b32 v58 /*v826*/, off, s33 offset:11068 nv
	scratch_load_b32 v59 /*v827*/, off, s33 offset:11072 nv
	scratch_load_b32 v60 /*v828*/, off, s33 offset:11076 nv
	scratch_load_b32 v61 /*v829*/, off, s33 offset:11080 nv
	scratch_load_b32 v62 /*v830*/, off, s33 offset:11084 nv
	scratch_load_b32 v63 /*v831*/, off, s33 offset:11088 nv
	scratch_load_b32 v64 /*v832*/, off, s33 offset:11092 nv
	scratch_load_b32 v65 /*v833*/, off, s33 offset:11096 nv
	scratch_load_b32 v66 /*v834*/, off, s33 offset:11100 nv
	scratch_load_b32 v67 /*v835*/, off, s33 offset:11104 nv
	scratch_load_b32 v68 /*v836*/, off, s33 offset:11108 nv
	scratch_load_b32 v69 /*v837*/, off, s33 offset:11112 nv
	scratch_load_b32 v70 /*v838*/, off, s33 offset:11116 nv
	scratch_load_b32 v71 /*v839*/, off, s33 offset:11120 nv
	scratch_load_b32 v72 /*v840*/, off, s33 offset:11124 nv
	scratch_load_b32 v73 /*v841*/, off, s33 offset:11128 nv
	scratch_load_b32 v74 /*v842*/, off, s33 offset:11132 nv
	scratch_load_b32 v75 /*v843*/, off, s33 offset:11136 nv
	scratch_load_b32 v76 /*v844*/, off, s33 offset:11140 nv
	scratch_load_b32 v77 /*v845*/, off, s33 offset:11144 nv
	scratch_load_b32 v78 /*v846*/, off, s33 offset:11148 nv
	scratch_load_b32 v79 /*v847*/, off, s33 offset:11152 nv
	scratch_load_b32 v80 /*v848*/, off, s33 offset:11156 nv
	scratch_load_b32 v81 /*v849*/, off, s33 offset:11160 nv
	scratch_load_b32 v82 /*v850*/, off, s33 offset:11164 nv
	scratch_load_b32 v83 /*v851*/, off, s33 offset:11168 nv
	scratch_load_b32 v84 /*v852*/, off, s33 offset:11172 nv
	scratch_load_b32 v85 /*v853*/, off, s33 offset:11176 nv
	scratch_load_b32 v86 /*v854*/, off, s33 offset:11180 nv
	scratch_load_b32 v87 /*v855*/, off, s33 offset:11184 nv
	scratch_load_b32 v88 /*v856*/, off, s33 offset:11188 nv
	scratch_load_b32 v89 /*v857*/, off, s33 offset:11192 nv
	scratch_load_b32 v90 /*v858*/, off, s33 offset:11196 nv
	scratch_load_b32 v91 /*v859*/, off, s33 offset:11200 nv
	scratch_load_b32 v92 /*v860*/, off, s33 offset:11204 nv
	scratch_load_b32 v93 /*v861*/, off, s33 offset:11208 nv
	scratch_load_b32 v94 /*v862*/, off, s33 offset:11212 nv
	scratch_load_b32 v95 /*v863*/, off, s33 offset:11216 nv
	scratch_load_b32 v96 /*v864*/, off, s33 offset:11220 nv
	scratch_load_b32 v97 /*v865*/, off, s33 offset:11224 nv
	scratch_load_b32 v98 /*v866*/, off, s33 offset:11228 nv
	scratch_load_b32 v99 /*v867*/, off, s33 offset:11232 nv
	s_clause 0x3e                           ; 252-byte Folded Reload
	scratch_load_b32 v100 /*v868*/, off, s33 offset:11236 nv
	scratch_load_b32 v101 /*v869*/, off, s33 offset:11240 nv
	scratch_load_b32 v102 /*v870*/, off, s33 offset:11244 nv
	scratch_load_b32 v103 /*v871*/, off, s33 offset:11248 nv
	scratch_load_b32 v104 /*v872*/, off, s33 offset:11252 nv
	scratch_load_b32 v105 /*v873*/, off, s33 offset:11256 nv
	scratch_load_b32 v106 /*v874*/, off, s33 offset:11260 nv
	scratch_load_b32 v107 /*v875*/, off, s33 offset:11264 nv
	scratch_load_b32 v108 /*v876*/, off, s33 offset:11268 nv
	scratch_load_b32 v109 /*v877*/, off, s33 offset:11272 nv
	scratch_load_b32 v110 /*v878*/, off, s33 offset:11276 nv
	scratch_load_b32 v111 /*v879*/, off, s33 offset:11280 nv
	scratch_load_b32 v112 /*v880*/, off, s33 offset:11284 nv
	scratch_load_b32 v113 /*v881*/, off, s33 offset:11288 nv
	scratch_load_b32 v114 /*v882*/, off, s33 offset:11292 nv
	scratch_load_b32 v115 /*v883*/, off, s33 offset:11296 nv
	scratch_load_b32 v116 /*v884*/, off, s33 offset:11300 nv
	scratch_load_b32 v117 /*v885*/, off, s33 offset:11304 nv
	scratch_load_b32 v118 /*v886*/, off, s33 offset:11308 nv
	scratch_load_b32 v119 /*v887*/, off, s33 offset:11312 nv
	scratch_load_b32 v120 /*v888*/, off, s33 offset:11316 nv
	scratch_load_b32 v121 /*v889*/, off, s33 offset:11320 nv
	scratch_load_b32 v122 /*v890*/, off, s33 offset:11324 nv
	scratch_load_b32 v123 /*v891*/, off, s33 offset:11328 nv
	scratch_load_b32 v124 /*v892*/, off, s33 offset:11332 nv
	scratch_load_b32 v125 /*v893*/, off, s33 offset:11336 nv
	scratch_load_b32 v126 /*v894*/, off, s33 offset:11340 nv
	scratch_load_b32 v127 /*v895*/, off, s33 offset:11344 nv
	scratch_load_b32 v128 /*v896*/, off, s33 offset:11348 nv
	scratch_load_b32 v129 /*v897*/, off, s33 offset:11352 nv
	scratch_load_b32 v130 /*v898*/, off, s33 offset:11356 nv
	scratch_load_b32 v131 /*v899*/, off, s33 offset:11360 nv
	scratch_load_b32 v132 /*v900*/, off, s33 offset:11364 nv
	scratch_load_b32 v133 /*v901*/, off, s33 offset:11368 nv
	scratch_load_b32 v134 /*v902*/, off, s33 offset:11372 nv
	scratch_load_b32 v135 /*v903*/, off, s33 offset:11376 nv
	scratch_load_b32 v136 /*v904*/, off, s33 offset:11380 nv
	scratch_load_b32 v137 /*v905*/, off, s33 offset:11384 nv
	scratch_load_b32 v138 /*v906*/, off, s33 offset:11388 nv
	scratch_load_b32 v139 /*v907*/, off, s33 offset:11392 nv
	scratch_load_b32 v140 /*v908*/, off, s33 offset:11396 nv
	scratch_load_b32 v141 /*v909*/, off, s33 offset:11400 nv
	scratch_load_b32 v142 /*v910*/, off, s33 offset:11404 nv
	scratch_load_b32 v143 /*v911*/, off, s33 offset:11408 nv
	scratch_load_b32 v144 /*v912*/, off, s33 offset:11412 nv
	scratch_load_b32 v145 /*v913*/, off, s33 offset:11416 nv
	scratch_load_b32 v146 /*v914*/, off, s33 offset:11420 nv
	scratch_load_b32 v147 /*v915*/, off, s33 offset:11424 nv
	scratch_load_b32 v148 /*v916*/, off, s33 offset:11428 nv
	scratch_load_b32 v149 /*v917*/, off, s33 offset:11432 nv
	scratch_load_b32 v150 /*v918*/, off, s33 offset:11436 nv
	scratch_load_b32 v151 /*v919*/, off, s33 offset:11440 nv
	scratch_load_b32 v152 /*v920*/, off, s33 offset:11444 nv
	scratch_load_b32 v153 /*v921*/, off, s33 offset:11448 nv
	scratch_load_b32 v154 /*v922*/, off, s33 offset:11452 nv
	scratch_load_b32 v155 /*v923*/, off, s33 offset:11456 nv
	scratch_load_b32 v156 /*v924*/, off, s33 offset:11460 nv
	scratch_load_b32 v157 /*v925*/, off, s33 offset:11464 nv
	scratch_load_b32 v158 /*v926*/, off, s33 offset:11468 nv
	scratch_load_b32 v159 /*v927*/, off, s33 offset:11472 nv
	scratch_load_b32 v160 /*v928*/, off, s33 offset:11476 nv
	scratch_load_b32 v161 /*v929*/, off, s33 offset:11480 nv
	scratch_load_b32 v162 /*v930*/, off, s33 offset:11484 nv
	s_clause 0x3e                           ; 252-byte Folded Reload
	scratch_load_b32 v163 /*v931*/, off, s33 offset:11488 nv
	scratch_load_b32 v164 /*v932*/, off, s33 offset:11492 nv
	scratch_load_b32 v165 /*v933*/, off, s33 offset:11496 nv
	scratch_load_b32 v166 /*v934*/, off, s33 offset:11500 nv
	scratch_load_b32 v167 /*v935*/, off, s33 offset:11504 nv
	scratch_load_b32 v168 /*v936*/, off, s33 offset:11508 nv
	scratch_load_b32 v169 /*v937*/, off, s33 offset:11512 nv
	scratch_load_b32 v170 /*v938*/, off, s33 offset:11516 nv
	scratch_load_b32 v171 /*v939*/, off, s33 offset:11520 nv
	scratch_load_b32 v172 /*v940*/, off, s33 offset:11524 nv
	scratch_load_b32 v173 /*v941*/, off, s33 offset:11528 nv
	scratch_load_b32 v174 /*v942*/, off, s33 offset:11532 nv
	scratch_load_b32 v175 /*v943*/, off, s33 offset:11536 nv
	scratch_load_b32 v176 /*v944*/, off, s33 offset:11540 nv
	scratch_load_b32 v177 /*v945*/, off, s33 offset:11544 nv
	scratch_load_b32 v178 /*v946*/, off, s33 offset:11548 nv
	scratch_load_b32 v179 /*v947*/, off, s33 offset:11552 nv
	scratch_load_b32 v180 /*v948*/, off, s33 offset:11556 nv
	scratch_load_b32 v181 /*v949*/, off, s33 offset:11560 nv
	scratch_load_b32 v182 /*v950*/, off, s33 offset:11564 nv
	scratch_load_b32 v183 /*v951*/, off, s33 offset:11568 nv
	scratch_load_b32 v184 /*v952*/, off, s33 offset:11572 nv
	scratch_load_b32 v185 /*v953*/, off, s33 offset:11576 nv
	scratch_load_b32 v186 /*v954*/, off, s33 offset:11580 nv
	scratch_load_b32 v187 /*v955*/, off, s33 offset:11584 nv
	scratch_load_b32 v188 /*v956*/, off, s33 offset:11588 nv
	scratch_load_b32 v189 /*v957*/, off, s33 offset:11592 nv
	scratch_load_b32 v190 /*v958*/, off, s33 offset:11596 nv
	scratch_load_b32 v191 /*v959*/, off, s33 offset:11600 nv
	scratch_load_b32 v192 /*v960*/, off, s33 offset:11604 nv
	scratch_load_b32 v193 /*v961*/, off, s33 offset:11608 nv
	scratch_load_b32 v194 /*v962*/, off, s33 offset:11612 nv
	scratch_load_b32 v195 /*v963*/, off, s33 offset:11616 nv
	scratch_load_b32 v196 /*v964*/, off, s33 offset:11620 nv
	scratch_load_b32 v197 /*v965*/, off, s33 offset:11624 nv
	scratch_load_b32 v198 /*v966*/, off, s33 offset:11628 nv
	scratch_load_b32 v199 /*v967*/, off, s33 offset:11632 nv
	scratch_load_b32 v200 /*v968*/, off, s33 offset:11636 nv
	scratch_load_b32 v201 /*v969*/, off, s33 offset:11640 nv
	scratch_load_b32 v202 /*v970*/, off, s33 offset:11644 nv
	scratch_load_b32 v203 /*v971*/, off, s33 offset:11648 nv
	scratch_load_b32 v204 /*v972*/, off, s33 offset:11652 nv
	scratch_load_b32 v205 /*v973*/, off, s33 offset:11656 nv
	scratch_load_b32 v206 /*v974*/, off, s33 offset:11660 nv
	scratch_load_b32 v207 /*v975*/, off, s33 offset:11664 nv
	scratch_load_b32 v208 /*v976*/, off, s33 offset:11668 nv
	scratch_load_b32 v209 /*v977*/, off, s33 offset:11672 nv
	scratch_load_b32 v210 /*v978*/, off, s33 offset:11676 nv
	scratch_load_b32 v211 /*v979*/, off, s33 offset:11680 nv
	scratch_load_b32 v212 /*v980*/, off, s33 offset:11684 nv
	scratch_load_b32 v213 /*v981*/, off, s33 offset:11688 nv
	scratch_load_b32 v214 /*v982*/, off, s33 offset:11692 nv
	scratch_load_b32 v215 /*v983*/, off, s33 offset:11696 nv
	scratch_load_b32 v216 /*v984*/, off, s33 offset:11700 nv
	scratch_load_b32 v217 /*v985*/, off, s33 offset:11704 nv
	scratch_load_b32 v218 /*v986*/, off, s33 offset:11708 nv
	scratch_load_b32 v219 /*v987*/, off, s33 offset:11712 nv
	scratch_load_b32 v220 /*v988*/, off, s33 offset:11716 nv
	scratch_load_b32 v221 /*v989*/, off, s33 offset:11720 nv
	scratch_load_b32 v222 /*v990*/, off, s33 offset:11724 nv
	scratch_load_b32 v223 /*v991*/, off, s33 offset:11728 nv
	scratch_load_b32 v224 /*v992*/, off, s33 offset:11732 nv
	scratch_load_b32 v225 /*v993*/, off, s33 offset:11736 nv
	s_clause 0x1d                           ; 120-byte Folded Reload
	scratch_load_b32 v226 /*v994*/, off, s33 offset:11740 nv
	scratch_load_b32 v227 /*v995*/, off, s33 offset:11744 nv
	scratch_load_b32 v228 /*v996*/, off, s33 offset:11748 nv
	scratch_load_b32 v229 /*v997*/, off, s33 offset:11752 nv
	scratch_load_b32 v230 /*v998*/, off, s33 offset:11756 nv
	scratch_load_b32 v231 /*v999*/, off, s33 offset:11760 nv
	scratch_load_b32 v232 /*v1000*/, off, s33 offset:11764 nv
	scratch_load_b32 v233 /*v1001*/, off, s33 offset:11768 nv
	scratch_load_b32 v234 /*v1002*/, off, s33 offset:11772 nv
	scratch_load_b32 v235 /*v1003*/, off, s33 offset:11776 nv
	scratch_load_b32 v236 /*v1004*/, off, s33 offset:11780 nv
	scratch_load_b32 v237 /*v1005*/, off, s33 offset:11784 nv
	scratch_load_b32 v238 /*v1006*/, off, s33 offset:11788 nv
	scratch_load_b32 v239 /*v1007*/, off, s33 offset:11792 nv
	scratch_load_b32 v240 /*v1008*/, off, s33 offset:11796 nv
	scratch_load_b32 v241 /*v1009*/, off, s33 offset:11800 nv
	scratch_load_b32 v242 /*v1010*/, off, s33 offset:11804 nv
	scratch_load_b32 v243 /*v1011*/, off, s33 offset:11808 nv
	scratch_load_b32 v244 /*v1012*/, off, s33 offset:11812 nv
	scratch_load_b32 v245 /*v1013*/, off, s33 offset:11816 nv
	scratch_load_b32 v246 /*v1014*/, off, s33 offset:11820 nv
	scratch_load_b32 v247 /*v1015*/, off, s33 offset:11824 nv
	scratch_load_b32 v248 /*v1016*/, off, s33 offset:11828 nv
	scratch_load_b32 v249 /*v1017*/, off, s33 offset:11832 nv
	scratch_load_b32 v250 /*v1018*/, off, s33 offset:11836 nv
	scratch_load_b32 v251 /*v1019*/, off, s33 offset:11840 nv
	scratch_load_b32 v252 /*v1020*/, off, s33 offset:11844 nv
	scratch_load_b32 v253 /*v1021*/, off, s33 offset:11848 nv
	scratch_load_b32 v254 /*v1022*/, off, s33 offset:11852 nv
	scratch_load_b32 v255 /*v1023*/, off, s33 offset:11856 nv
	s_wait_xcnt 0x0
	s_mov_b32 exec_lo, s0
	s_mov_b32 s33, s1
	s_set_vgpr_msb 0xc000                   ;  msbs: dst=0 src0=0 src1=0 src2=0
	s_wait_loadcnt 0x0
	s_set_pc_i64 s[30:31]
.Lfunc_end2:
	.size	case2132_main, .Lfunc_end2-case2132_main
                                        ; -- End function
	.set .Lcase2132_main.num_vgpr, max(1024, .Lcase2132_callee1.num_vgpr)
	.set .Lcase2132_main.num_agpr, max(0, .Lcase2132_callee1.num_agpr)
	.set .Lcase2132_main.numbered_sgpr, max(34, .Lcase2132_callee1.numbered_sgpr)
	.set .Lcase2132_main.num_named_barrier, max(0, .Lcase2132_callee1.num_named_barrier)
	.set .Lcase2132_main.private_seg_size, 11872+max(.Lcase2132_callee1.private_seg_size)
	.set .Lcase2132_main.uses_vcc, or(1, .Lcase2132_callee1.uses_vcc)
	.set .Lcase2132_main.uses_flat_scratch, or(1, .Lcase2132_callee1.uses_flat_scratch)
	.set .Lcase2132_main.has_dyn_sized_stack, or(0, .Lcase2132_callee1.has_dyn_sized_stack)
	.set .Lcase2132_main.has_recursion, or(1, .Lcase2132_callee1.has_recursion)
	.set .Lcase2132_main.has_indirect_call, or(0, .Lcase2132_callee1.has_indirect_call)
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 22612
; TotalNumSgprs: 36
; NumVgprs: 1024
; ScratchSize: 11920
; MemoryBound: 1
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 1024
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 34
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amd_amdgpu_isa "amdgcn-amd-amdpal-unknown-gfx1250"
	.amdgpu_pal_metadata
---
amdpal.pipelines:
  - .registers:
      '0x2e12 (COMPUTE_PGM_RSRC1)': 0xc00f0002
      '0x2e13 (COMPUTE_PGM_RSRC2)': 0x381
    .shader_functions:
      case2132_callee0:
        .backend_stack_size: 0x10
        .lds_size:       0
        .sgpr_count:     0x24
        .stack_frame_size_in_bytes: 0x10
        .vgpr_count:     0x29
      case2132_callee1:
        .backend_stack_size: 0x20
        .lds_size:       0
        .sgpr_count:     0x24
        .stack_frame_size_in_bytes: 0x20
        .vgpr_count:     0x2a
...
	.end_amdgpu_pal_metadata
