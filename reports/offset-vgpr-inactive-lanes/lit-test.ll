; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 -O0 %s -o - | FileCheck %s
; END.
;
; In clang 23.1.3: case2504_main does not preserve the inactive lanes of v0 in lane 1: it held 0x76000001 and now holds 0x00001010
;   at `s_setpc_b64 s[30:31]` at 0xf0 in case2504_main (workgroup 0,0,0, wave 0)
;   after `v_mov_b32_e32 v0, 0` at 0xa4 in case2504_main
; guilty pass: prolog-epilog
; this overwrites lanes of the caller's that nothing saves:
;   $vgpr0 = V_MOV_B32_e32 4112, implicit $exec
; it shows after prolog-epilog: in @case2504_main, v0 is wrong at this instruction:
;   SI_RETURN implicit killed $vgpr0
;     lane 1: expected 0x76000001, got 0x00001010
; `v_mov_b32_e32 v0, 0x1010`, which the pass added, overwrites it
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: case2504_main{{"?}}:
; CHECK:         v_mov_b32_e32 v0, 0x1010
; CHECK-NEXT:    buffer_store_dword v1, v0, s[0:3], s33 offen
; CHECK-NEXT:    s_mov_b32 exec_lo, vcc_hi
; CHECK-NEXT:    s_mov_b32 vcc_hi, s34
; CHECK-NEXT:    s_mov_b32 s34, s32
; CHECK-NEXT:    s_add_i32 s32, s32, 0x20480
; CHECK-NEXT:    v_writelane_b32 v1, s8, 0
; CHECK:         s_xor_saveexec_b32 vcc_hi, -1
; CHECK-NEXT:    v_mov_b32_e32 v2, 0x1010
; CHECK-NEXT:    buffer_load_dword v1, v2, s[0:3], s33 offen
; CHECK-NEXT:    s_mov_b32 exec_lo, vcc_hi
; CHECK-NEXT:    s_mov_b32 s33, vcc_lo
; CHECK-NEXT:    s_waitcnt vmcnt(0)
; CHECK-NEXT:    s_setpc_b64 s[30:31]

define amdgpu_gfx i32 @case2504_main(<4 x i32> inreg %v16) "amdgpu-num-sgpr"="36" "stackrealign" {
v126:
  %array0 = alloca [1026 x i32], align 4, addrspace(5)
  store volatile <4 x i32> %v16, ptr addrspace(5) %array0, align 4
  ret i32 0
}
