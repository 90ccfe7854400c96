; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1200 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: case2250_main does not preserve callee-saved s8: it held 0x5a080000 and now holds 0xffffffff
;   at `s_setpc_b64 s[30:31]` at 0x105c in case2250_main (workgroup 0,0,0, wave 0)
;   after `v_readlane_b32 s8, v46, 4` at 0x8d8 in case2250_main
; guilty pass: si-lower-sgpr-spills
; in @case2250_main, s5 is wrong at this instruction:
;   SI_WHOLE_WAVE_FUNC_RETURN killed renamable $sgpr5, implicit killed $vgpr0
;     expected 0xffffffff, got 0x00001080
; `$sgpr5 = SI_RESTORE_S32_FROM_VGPR $vgpr191, 1` does not read where `$vgpr191 = SI_SPILL_S32_TO_VGPR killed $sgpr5, 0, $vgpr191` put it
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: case2250_main{{"?}}:
; CHECK:         v_readlane_b32 s8, v46, 4
; CHECK-NEXT:    v_readlane_b32 s5, v46, 1
; CHECK-NEXT:    global_store_b128 v45, v[41:44], s[6:7]
; CHECK-NEXT:    v_readlane_b32 s7, v46, 3
; CHECK-NEXT:    v_readlane_b32 s6, v46, 2
; CHECK-NEXT:    v_readlane_b32 s4, v46, 0
; CHECK-NEXT:    v_readlane_b32 s0, v46, 7
; CHECK:         scratch_load_b32 v246, off, s33 offset:596
; CHECK-NEXT:    scratch_load_b32 v247, off, s33 offset:600
; CHECK-NEXT:    s_mov_b32 exec_lo, s8
; CHECK-NEXT:    s_mov_b32 s33, s0
; CHECK-NEXT:    s_wait_loadcnt 0x0
; CHECK-NEXT:    s_wait_alu depctr_sa_sdst(0)
; CHECK-NEXT:    s_setpc_b64 s[30:31]

define amdgpu_gfx i32 @case2250_callee1(i32 %n.0, i32 inreg %n.1, i8 zeroext %n.2, i32 %n.3, i32 %n.4, ptr addrspace(1) align 4 %n.5) {
v27:
  %v9 = icmp ne i32 %n.4, 0
  br i1 %v9, label %v28, label %v29
v28:
  %t30 = call amdgpu_gfx i32 @"case2250_callee1"(i32 %n.1, i32 inreg %n.1, i8 zeroext %n.2, i32 %n.3, i32 %n.4, ptr addrspace(1) %n.5)
  br label %v29
v29:
  ret i32 0
}
define amdgpu_gfx_whole_wave i32 @case2250_main(i1 %n.0, ptr addrspace(1) inreg align 16 %n.1, i32 inreg %n.3) {
v99:
  %t105 = call amdgpu_gfx i32 @"case2250_callee1"(i32 0, i32 inreg %n.3, i8 zeroext 0, i32 %n.3, i32 0, ptr addrspace(1) %n.1)
  store <4 x i32> zeroinitializer, ptr addrspace(1) %n.1, align 4
  ret i32 0
}
