; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: f does not preserve the inactive lanes of v0 in lane 0: it held 0xb26a57d3 and now holds 0x00000001
;   at `s_setpc_b64 s[30:31]` at 0xc in f (workgroup 0,0,0, wave 0)
;   after `v_writelane_b32 v0, s16, 0` at 0x4 in f
; guilty pass: prologepilog
; in @f, v0 is wrong at this instruction:
;   SI_RETURN implicit $vgpr0
;     lane 0: expected 0xb26a57d3, got 0x00000001
; `v_writelane_b32 v0, s16, 0` writes its lane whatever EXEC holds, and nothing has saved it
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: f{{"?}}:
; CHECK:         v_writelane_b32 v0, s16, 0
; CHECK-NEXT:    s_setpc_b64 s[30:31]

define i32 @f(i32 inreg %value, i32 %old) {
  %new = call i32 @llvm.amdgcn.writelane(i32 %value, i32 0, i32 %old)
  ret i32 %new
}
declare i32 @llvm.amdgcn.writelane(i32, i32, i32)
