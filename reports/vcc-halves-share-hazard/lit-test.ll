; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1200 %s -o - | FileCheck %s
; END.
;
; In clang 23.1.3: hazard on vcc_hi: a VALU read it and a VALU then wrote it, so a VALU that reads it needs a wait for va_sdst(0) or va_vcc(0) (only LLVM says so)
;   at `v_cndmask_b32_e64 v2, 0, 1, vcc_hi` at 0x15c in case7998_main (workgroup 0,0,0, wave 0)
;   after `v_cmp_eq_u32_e64 vcc_hi, 1, v4` at 0x100 in case7998_main
; guilty pass: amdgpu-wait-sgpr-hazards
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: case7998_main{{"?}}:
; CHECK:         v_cmp_eq_u32_e64 vcc_hi, 1, v4
; CHECK-NEXT:    s_delay_alu instid0(VALU_DEP_4)
; CHECK-NEXT:    v_cmpx_eq_u32_e32 1, v5
; CHECK-NEXT:    s_cbranch_execz .LBB0_2
; CHECK:         s_wait_kmcnt 0x0
; CHECK-NEXT:    s_cmp_lg_u32 s1, 0
; CHECK-NEXT:    s_cselect_b32 s0, -1, 0
; CHECK:         s_cselect_b32 vcc_lo, -1, 0
; CHECK-NEXT:    s_cmp_eq_u32 s8, 0
; CHECK-NEXT:    s_wait_alu depctr_sa_sdst(0)
; CHECK-NEXT:    v_dual_cndmask_b32 v1, v0, v1 :: v_dual_mov_b32 v0, 0
; CHECK-NEXT:    s_cselect_b32 s0, -1, 0
; CHECK-NEXT:    .LBB0_3:
; CHECK:         v_cndmask_b32_e64 v2, 0, 1, vcc_hi

define amdgpu_gfx i32 @case7998_main(ptr addrspace(1) inreg align 16 %n.0, ptr addrspace(4) inreg align 4 %n.1, i1 %v361, i1 %v357, i1 %v338, i32 inreg %v370, i1 %v294, <2 x i32> %v368) "amdgpu-num-sgpr"="40" {
v446:
  %v18 = getelementptr i8, ptr addrspace(4) %n.1, i64 84
  %v19 = load <3 x i32>, ptr addrspace(4) %v18, align 4
  %v21 = getelementptr i8, ptr addrspace(4) %n.1, i64 92
  %v22 = load <8 x i32>, ptr addrspace(4) %v21, align 4
  %v23 = load i32, ptr addrspace(4) %n.1, align 4
  %v125 = load i32, ptr addrspace(4) %n.1, align 4
  %v277 = getelementptr i8, ptr addrspace(4) %n.1, i64 140
  %v278 = load i32, ptr addrspace(4) %v277, align 4
  br i1 %v294, label %v485, label %v487
v485:
  %v349 = icmp ugt i32 %v125, 0
  br label %v486
v487:
  br label %v486
v486:
  %v359 = phi i1 [ %v349, %v485 ], [ %v338, %v487 ]
  %v362 = phi i1 [ %v357, %v485 ], [ false, %v487 ]
  br label %v495
v495:
  %v369 = phi i32 [ 0, %v486 ], [ %v376, %v495 ]
  %v367 = phi i1 [ %v361, %v486 ], [ %v359, %v495 ]
  %v373 = extractelement <2 x i32> %v368, i32 %v370
  %v374 = zext i1 %v367 to i32
  %v375 = add i32 %v374, %v369
  %v376 = xor i32 %v375, %v373
  %v378 = icmp eq i32 %v370, 0
  br i1 %v378, label %v496, label %v495
v496:
  store <3 x i32> %v19, ptr addrspace(1) %n.0, align 4
  store <8 x i32> %v22, ptr addrspace(1) %n.0, align 4
  %v434 = add i32 %v23, %v278
  %v436 = zext i1 %v362 to i32
  %v437 = xor i32 %v434, %v436
  %v444 = xor i32 %v437, %v376
  ret i32 %v444
}
