; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: v1 is wrong at the return (EXEC 0x1)
;   lane 0: expected 0xffffffff, got 0xfffff921
; guilty pass: instruction selection
; in @f, at this instruction:
;   %12:_(s64) = G_SHL %0, %11
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: f{{"?}}:
; CHECK:         s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; CHECK-NEXT:    v_bfe_i32 v1, v0, 0, 12
; CHECK-NEXT:    s_setpc_b64 s[30:31]

define i64 @f(i64 %x) {
  %up = shl i64 %x, 20
  %r = ashr i64 %up, 20
  ret i64 %r
}
