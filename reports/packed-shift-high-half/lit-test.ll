; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: v0 is wrong at the return (EXEC 0x1)
;   lane 0: expected 0x00000000, got 0xe4530000
; guilty pass: instruction selection
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: f{{"?}}:
; CHECK:         s_wait_loadcnt_dscnt 0x0
; CHECK-NEXT:    s_wait_kmcnt 0x0
; CHECK-NEXT:    v_ashr_pk_u8_i32 v0, v0, v1, 22
; CHECK-NEXT:    s_set_pc_i64 s[30:31]

define i32 @f(i32 %a, i32 %b) {
n.0:
  %a1 = ashr i32 %a, 22
  %a2 = call i32 @llvm.smax.i32(i32 %a1, i32 0)
  %a3 = call i32 @llvm.smin.i32(i32 %a2, i32 255)
  %b1 = ashr i32 %b, 22
  %b2 = call i32 @llvm.smax.i32(i32 %b1, i32 0)
  %b3 = call i32 @llvm.smin.i32(i32 %b2, i32 255)
  %high = shl i32 %b3, 8
  %both = or i32 %high, %a3
  ret i32 %both
}
declare i32 @llvm.smax.i32(i32, i32)
declare i32 @llvm.smin.i32(i32, i32)
