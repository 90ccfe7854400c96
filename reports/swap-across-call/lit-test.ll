; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s
; END.
;
; In clang 23.1.3: v0 is wrong at the return (EXEC 0x2)
;   lane 1: expected 0x79896600, got 0x00000000
; guilty pass: si-shrink-instructions
; in @f, v0 is wrong at this instruction:
;   S_SETPC_B64_return undef $sgpr30_sgpr31, implicit $vgpr0
;     lane 1: expected 0x79896600, got 0x00000000
; it was computed by `v_xor_b32_e32 v0, s34, v3`
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: f{{"?}}:
; CHECK:         .LBB0_2:
; CHECK-NEXT:    s_or_b32 exec_lo, exec_lo, s35
; CHECK-NEXT:    scratch_load_b32 v40, off, s33
; CHECK-NEXT:    v_readlane_b32 s30, v41, 2
; CHECK-NEXT:    v_xor_b32_e32 v0, s34, v3

define i32 @f(i32 %a, i32 %b, i32 %n) {
  %more = icmp ne i32 %n, 0
  br i1 %more, label %again, label %done
again:
  %m = add i32 %n, -1
  %r = call i32 @f(i32 %b, i32 %a, i32 %m)
  br label %done
done:
  %p = phi i32 [ %b, %again ], [ %a, %0 ]
  %w = call i32 @llvm.amdgcn.workgroup.id.x()
  %x = xor i32 %w, %p
  ret i32 %x
}
declare i32 @llvm.amdgcn.workgroup.id.x()
