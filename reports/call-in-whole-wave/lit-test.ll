; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: f does not preserve the inactive lanes of v0 in lane 1: it held 0x76000001 and now holds 0xffffff81
;   at `s_setpc_b64 s[30:31]` at 0xa8 in f (workgroup 0,0,0, wave 0)
;   after `v_mov_b32_e32 v0, v1` at 0x70 in f
; guilty pass: prologepilog
; in @f, v0 is wrong at this instruction:
;   SI_RETURN implicit $vgpr0
;     lane 1: expected 0x76000001, got 0xffffff81
; `$vgpr0 = COPY killed renamable $sgpr16, implicit $exec` overwrites it, and nothing has saved it
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: f{{"?}}:
; CHECK:         v_mov_b32_e32 v0, v1
; CHECK-NEXT:    v_readlane_b32 s31, v2, 1
; CHECK-NEXT:    v_readlane_b32 s30, v2, 0
; CHECK-NEXT:    s_mov_b32 s32, s33
; CHECK-NEXT:    s_xor_saveexec_b64 s[4:5], -1
; CHECK-NEXT:    buffer_load_dword v1, off, s[0:3], s33
; CHECK-NEXT:    buffer_load_dword v2, off, s[0:3], s33 offset:4
; CHECK-NEXT:    s_mov_b64 exec, s[4:5]
; CHECK-NEXT:    s_mov_b32 s33, s17
; CHECK-NEXT:    s_waitcnt vmcnt(0)
; CHECK-NEXT:    s_setpc_b64 s[30:31]

define internal i32 @triple(i32 %x) {
n.0:
  ret i32 %x
}
define i32 @f(i32 inreg %x) {
n.0:
  %y = call i32 @triple(i32 %x)
  %all = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %y)
  ret i32 %all
}
declare i32 @llvm.amdgcn.strict.wwm.i32(i32)
