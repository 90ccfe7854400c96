; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: f does not preserve the stack pointer s32: it held 0x000c1400 and now holds 0x00000001
;   at `s_setpc_b64 s[30:31]` at 0x108 in f (workgroup 0,0,0, wave 0)
;   after `s_mov_b32 s32, s34` at 0xe8 in f
; guilty pass: prologepilog
; in @f, at this instruction:
;   $sgpr32 = frame-destroy COPY $sgpr34
; the stack pointer does not get its incoming value back
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: f{{"?}}:
; CHECK:         s_mov_b32 s32, s34
; CHECK-NEXT:    s_mov_b32 s34, s39
; CHECK-NEXT:    s_xor_saveexec_b64 s[36:37], -1
; CHECK-NEXT:    buffer_load_dword v2, off, s[0:3], s33 offset:4
; CHECK-NEXT:    s_mov_b64 exec, s[36:37]
; CHECK-NEXT:    s_mov_b32 s33, s38
; CHECK-NEXT:    s_waitcnt vmcnt(0)
; CHECK-NEXT:    s_setpc_b64 s[30:31]

define amdgpu_gfx i32 @callee(i32 %x, i32 inreg %n) {
n.0:
  %square = mul i32 %n, %n
  ret i32 %square
}
define amdgpu_gfx i32 @f(i32 %x, i32 inreg %n) {
n.0:
  %fixed = alloca i32, align 64, addrspace(5)
  %array = alloca i32, i32 %n, align 4, addrspace(5)
  store volatile i32 %x, ptr addrspace(5) %fixed
  store volatile i32 %x, ptr addrspace(5) %array
  %r = call amdgpu_gfx i32 @callee(i32 %x, i32 inreg %n)
  ret i32 %r
}
