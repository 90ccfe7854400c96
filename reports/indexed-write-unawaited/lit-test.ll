; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -global-isel %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: hazard on s8: a VALU read it and a SALU then wrote it, so reading it needs a wait for sa_sdst(0) (only LLVM says so)
;   at `v_dual_mov_b32 v0, s8 :: v_dual_mov_b32 v3, s11` at 0x6c in f (workgroup 0,0,0, wave 0)
;   after `s_movreld_b32 s8, s2` at 0x68 in f
; guilty pass: amdgpu-wait-sgpr-hazards
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: f{{"?}}:
; CHECK:         s_movreld_b32 s8, s2
; CHECK-NEXT:    v_dual_mov_b32 v0, s8 :: v_dual_mov_b32 v3, s11

define amdgpu_kernel void @f(ptr addrspace(1) %out, <8 x i32> %in, i32 %value, i32 range(i32 0, 8) %index) {
  store volatile <8 x i32> %in, ptr addrspace(1) %out
  %new = insertelement <8 x i32> %in, i32 %value, i32 %index
  store volatile <8 x i32> %new, ptr addrspace(1) %out
  ret void
}
