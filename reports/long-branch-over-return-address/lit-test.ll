; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1150 -enable-ipra=0 -amdgpu-s-branch-bits=5 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: the return address is 0x7e0010000110, but the call came from 0x7e000ca11e40
;   at `s_setpc_b64 s[30:31]` at 0x8 in case5570_callee0 (workgroup 0,0,0, wave 0)
; guilty pass: branch-relaxation
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: case5570_main{{"?}}:
; CHECK:         s_mov_b32 s0, 0
; CHECK:         s_getpc_b64 s[30:31]
; CHECK:         s_add_u32 s30, s30, (.LBB1_2-.Lpost_getpc0)&4294967295
; CHECK-NEXT:    s_addc_u32 s31, s31, (.LBB1_2-.Lpost_getpc0)>>32
; CHECK-NEXT:    s_setpc_b64 s[30:31]

define i32 @case5570_callee0(i32 %n.0) {
v57:
  ret i32 0
}
define i32 @case5570_main(i1 inreg %v135, i1 %v51) {
v265:
  br i1 %v51, label %v53, label %v54
v53:
  br i1 false, label %v61, label %v54
v54:
  br i1 %v135, label %v61, label %v53
v61:
  %t325 = tail call ccc i32 @"case5570_callee0"(i32 0)
  ret i32 %t325
}
