; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: v0 is wrong at the return (EXEC 0x51a9549653e9f5be)
;   lane 1: expected 0x00000002, got 0x3d12cff6
;   lane 2: expected 0x00000002, got 0x3d12cff6
;   lane 3: expected 0x00000002, got 0x3d12cff6
; guilty pass: instruction selection
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: f:
; CHECK:         s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; CHECK-NEXT:    v_cmp_eq_u32_e32 vcc, 0, v0
; CHECK-NEXT:    s_and_saveexec_b64 s[4:5], vcc
; CHECK-NEXT:    s_cbranch_execz .LBB0_2
; CHECK:         s_mov_b32 s16, s17
; CHECK:       .LBB0_2:
; CHECK-NEXT:    s_or_b64 exec, exec, s[4:5]
; CHECK-NEXT:    v_mov_b32_e32 v0, s16
; CHECK-NEXT:    s_setpc_b64 s[30:31]

define i32 @f(i32 %x, i32 inreg %a, i32 inreg %b) {
entry:
  %c = icmp eq i32 %x, 0
  br i1 %c, label %then, label %join

then:
  call void asm sideeffect "", ""()
  br label %join

join:
  %r = phi i32 [ %a, %entry ], [ %b, %then ]
  ret i32 %r
}
