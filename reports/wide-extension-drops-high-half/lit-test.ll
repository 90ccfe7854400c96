; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1150 -mattr=+wavefrontsize64 -global-isel %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: v0 is wrong at the return (EXEC 0x1)
;   lane 0: expected 0x0000ffff, got 0x7fffffff
; guilty pass: instruction selection
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: case807_main{{"?}}:
; CHECK:         s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; CHECK-NEXT:    s_mov_b32 s0, s1
; CHECK-NEXT:    v_mov_b32_e32 v0, 0xffff
; CHECK-NEXT:    s_bfe_i64 s[0:1], s[0:1], 0x2c0000
; CHECK-NEXT:    s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; CHECK-NEXT:    v_cmp_gt_i64_e64 s[2:3], 0xffff, s[0:1]
; CHECK-NEXT:    v_cndmask_b32_e64 v0, v0, s0, s[2:3]
; CHECK-NEXT:    s_setpc_b64 s[30:31]

define i32 @case807_main(i32 inreg %n.2, i44 inreg %v264) {
v337:
  %v265 = call i44 @llvm.smin.i44(i44 %v264, i44 65535)
  %v279 = zext i44 %v265 to i64
  %t393 = bitcast i64 %v279 to <2 x i32>
  %v288 = extractelement <2 x i32> %t393, i32 0
  ret i32 %v288
}
declare i44 @llvm.smin.i44(i44, i44)
