; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -enable-shrink-wrap %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: an address depends on undefined bits of s0, which came from s17, which was clobbered
;   at `buffer_store_dword v0, off, s[0:3], 0` at 0x2c in f (workgroup 0,0,0, wave 0)
;   after `s_add_u32 s0, s0, s17` at 0x20 in f
; guilty pass: shrink-wrap
; the frame is right if its prologue and its epilogue are left at the ends of the function
; it shows after prologepilog: in @f, at this instruction:
;   buffer_store_dword v0, off, s[0:3], 0
; its private address is wrong
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: f{{"?}}:
; CHECK:         s_add_u32 s0, s0, s17
; CHECK-NEXT:    s_addc_u32 s1, s1, 0
; CHECK-NEXT:    v_mov_b32_e32 v0, s4
; CHECK-NEXT:    buffer_store_dword v0, off, s[0:3], 0

define amdgpu_kernel void @f(i32 %x, i1 %c) {
entry:
  %slot = alloca i32, addrspace(5)
  call void asm sideeffect "", "~{s[16:19]}"()
  br i1 %c, label %done, label %work
work:
  store volatile i32 %x, ptr addrspace(5) %slot
  br label %done
done:
  ret void
}
