; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: v0 is wrong at the return (EXEC 0xf7f98c677bfb7ff6)
;   lane 1: expected 0x0000006f, got 0x000000de
; guilty pass: prologepilog
; in @f, scc is wrong at this instruction:
;   s_cselect_b32 s4, s4, s5
;     expected 0x00000001, got 0x00000000
; the pass put `s_add_i32 s5, s5, 4` between it and `s_cmp_eq_u32 s4, 7`, after `s_lshr_b32 s4, s32, 6`
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: f:
; CHECK:         s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; CHECK-NEXT:    v_readfirstlane_b32 s4, v0
; CHECK-NEXT:    s_cmp_eq_u32 s4, 7
; CHECK-NEXT:    s_lshr_b32 s4, s32, 6
; CHECK-NEXT:    s_lshr_b32 s5, s32, 6
; CHECK-NEXT:    v_mov_b32_e32 v1, 0x6f
; CHECK-NEXT:    s_add_i32 s5, s5, 4
; CHECK-NEXT:    buffer_store_dword v1, off, s[0:3], s32
; CHECK-NEXT:    s_waitcnt vmcnt(0)
; CHECK-NEXT:    v_mov_b32_e32 v1, 0xde
; CHECK-NEXT:    s_cselect_b32 s4, s4, s5
; CHECK-NEXT:    buffer_store_dword v1, off, s[0:3], s32 offset:4
; CHECK-NEXT:    s_waitcnt vmcnt(0)
; CHECK-NEXT:    v_mov_b32_e32 v0, s4
; CHECK-NEXT:    buffer_load_dword v0, v0, s[0:3], 0 offen glc
; CHECK-NEXT:    s_waitcnt vmcnt(0)
; CHECK-NEXT:    s_setpc_b64 s[30:31]

define i32 @f(i32 %x) {
  %a = alloca i32, align 4, addrspace(5)
  %b = alloca i32, align 4, addrspace(5)
  store volatile i32 111, i32 addrspace(5)* %a
  store volatile i32 222, i32 addrspace(5)* %b
  %u = call i32 @llvm.amdgcn.readfirstlane(i32 %x)
  %c = icmp eq i32 %u, 7
  %p = select i1 %c, i32 addrspace(5)* %a, i32 addrspace(5)* %b
  %v = load volatile i32, i32 addrspace(5)* %p
  ret i32 %v
}
declare i32 @llvm.amdgcn.readfirstlane(i32)
