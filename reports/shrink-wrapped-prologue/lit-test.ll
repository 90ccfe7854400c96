; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -enable-shrink-wrap %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: an address depends on undefined bits of s0, which came from s17, which was clobbered
;   at `buffer_store_dword v0, off, s[0:3], 0` at 0x28 in f (workgroup 0,0,0, wave 0)
;   after `s_add_u32 s0, s0, s17` at 0x1c in f
; guilty pass: prologepilog
; in @f, at this instruction:
;   buffer_store_dword v0, off, s[0:3], 0
; its private address is wrong
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: f:
; CHECK:         s_load_dword s6, s[8:9], 0x8
; CHECK-NEXT:    s_mov_b64 s[4:5], s[8:9]
; CHECK:         s_waitcnt lgkmcnt(0)
; CHECK-NEXT:    s_cmp_eq_u32 s6, 0
; CHECK-NEXT:    s_cbranch_scc1 .LBB0_2
; CHECK:         s_add_u32 s0, s0, s17
; CHECK-NEXT:    s_addc_u32 s1, s1, 0
; CHECK-NEXT:    v_mov_b32_e32 v0, s6
; CHECK-NEXT:    buffer_store_dword v0, off, s[0:3], 0
; CHECK-NEXT:    s_waitcnt vmcnt(0)
; CHECK-NEXT:    buffer_load_dword v0, off, s[0:3], 0 glc
; CHECK-NEXT:    s_waitcnt vmcnt(0)
; CHECK-NEXT:    s_load_dwordx2 s[4:5], s[4:5], 0x0
; CHECK-NEXT:    v_mov_b32_e32 v1, 0
; CHECK-NEXT:    s_waitcnt lgkmcnt(0)
; CHECK-NEXT:    global_store_dword v1, v0, s[4:5]
; CHECK-NEXT:  .LBB0_2:
; CHECK-NEXT:    s_endpgm

define amdgpu_kernel void @f(i32 addrspace(1)* %out, i32 %x) {
entry:
  %slot = alloca i32, addrspace(5)
  call void asm sideeffect "", "~{s[8:15]},~{s[16:19]}"()
  %c = icmp eq i32 %x, 0
  br i1 %c, label %done, label %work

work:
  store volatile i32 %x, i32 addrspace(5)* %slot
  %r = load volatile i32, i32 addrspace(5)* %slot
  store i32 %r, i32 addrspace(1)* %out
  br label %done

done:
  ret void
}
