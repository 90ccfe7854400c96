; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -mattr=+wavefrontsize64 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: hazard on vcc_lo: a VALU read it and a VALU then wrote it, so a VALU that reads it needs a wait for va_sdst(0) or va_vcc(0) (only LLVM says so)
;   at `v_cndmask_b32_e32 v0, 0, v6, vcc` at 0x9c in case1019_main (workgroup 0,0,0, wave 0)
;   after `v_cmp_ne_u32_e32 vcc, 0, v5` at 0x80 in case1019_main
; guilty pass: post-RA-hazard-rec
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: case1019_main{{"?}}:
; CHECK:         v_cmp_ne_u32_e32 vcc, 0, v5
; CHECK-NEXT:    s_delay_alu instid0(VALU_DEP_2)
; CHECK-NEXT:    v_readlane_b32 s31, v7, 1
; CHECK-NEXT:    v_readlane_b32 s30, v7, 0
; CHECK-NEXT:    s_mov_b32 s32, s33
; CHECK-NEXT:    v_cndmask_b32_e32 v0, 0, v6, vcc

define internal { i32, i32 } @case1019_callee0(i32 %n.0, i32 %n.1, i32 %n.2, i32 %n.3, ptr addrspace(5) align 4 %n.4) {
v28:
  %v10 = select i1 false, i32 50, i32 65
  %v11 = icmp ule i32 %v10, %n.1
  %v15 = trunc i32 -17 to i16
  %v16 = select i1 %v11, i16 0, i16 %v15
  %v18 = zext i16 %v16 to i32
  %t35 = insertvalue { i32, i32 } undef, i32 %v18, 0
  ret { i32, i32 } %t35
}
define i32 @case1019_main(i32 inreg %n.2, i64 %v103, i32 %v7) {
v217:
  %array0 = alloca [4 x i32], align 4, addrspace(5)
  %t228 = call ccc { i32, i32 } @"case1019_callee0"(i32 %n.2, i32 %v7, i32 %n.2, i32 %n.2, ptr addrspace(5) %array0)
  %v102 = icmp ne i32 %v7, 0
  %v104 = select i1 %v102, i64 %v103, i64 0
  %t254 = bitcast i64 %v104 to <2 x i32>
  %v190 = extractelement <2 x i32> %t254, i32 1
  ret i32 %v190
}
