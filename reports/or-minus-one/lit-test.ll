; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: v1 is wrong at the return (EXEC 0x4)
;   lane 2: expected 0xffffffff, got 0x00000000
; guilty pass: si-fold-operands
; in @f, %9 is wrong at this instruction:
;   %15:vgpr_32 = V_OR_B32_e64 %9, %19, implicit $exec
;     lane 2: expected 0x00000000, got 0x22752c9c
; the spill, reload or copy that should bring it does not
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: f{{"?}}:
; CHECK:         s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; CHECK-NEXT:    v_or_b32_e32 v0, 0xa35285c2, v0
; CHECK-NEXT:    v_mov_b32_e32 v1, v1
; CHECK-NEXT:    s_setpc_b64 s[30:31]

define i64 @f(i64 %x) {
  %r = or i64 %x, -1554872894
  ret i64 %r
}
