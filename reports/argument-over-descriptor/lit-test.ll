; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: the wave's part of a scratch address is -0xfff60b2e from the wave's scratch, which is no dword of every lane
;   at `buffer_store_dword v0, off, s[0:3], s32` at 0x8 in callee (workgroup 0,0,0, wave 0)
; guilty pass: instruction selection
; after it, a call in @f passes an argument in s0, over the scratch descriptor
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: f{{"?}}:
; CHECK:         buffer_store_dword v1, off, s[0:3], s33
; CHECK-NEXT:    s_mov_b64 exec, s[16:17]
; CHECK-NEXT:    s_addk_i32 s32, 0x400
; CHECK-NEXT:    s_getpc_b64 s[16:17]
; CHECK-NEXT:    s_add_u32 s16, s16, callee@gotpcrel32@lo+4
; CHECK-NEXT:    s_addc_u32 s17, s17, callee@gotpcrel32@hi+12
; CHECK-NEXT:    s_load_dwordx2 s[16:17], s[16:17], 0x0
; CHECK:         s_waitcnt lgkmcnt(0)
; CHECK-NEXT:    s_swappc_b64 s[30:31], s[16:17]
; CHECK-NEXT:    v_readlane_b32 s31, v1, 1
; CHECK-NEXT:    v_readlane_b32 s30, v1, 0
; CHECK-NEXT:    s_mov_b32 s32, s33
; CHECK-NEXT:    s_xor_saveexec_b64 s[4:5], -1
; CHECK-NEXT:    buffer_load_dword v1, off, s[0:3], s33

define i32 @callee(i32 inreg %x) {
n.0:
  %slot = alloca i32, addrspace(5)
  store volatile i32 7, ptr addrspace(5) %slot
  ret i32 0
}
define i32 @f() {
n.0:
  %r = call i32 @callee(i32 inreg 1234)
  ret i32 %r
}
