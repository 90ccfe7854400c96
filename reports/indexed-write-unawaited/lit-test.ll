; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -global-isel %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: hazard on s8: a VALU read it and a SALU then wrote it, so reading it needs a wait for sa_sdst(0)
;   at `v_dual_mov_b32 v0, s8 :: v_dual_mov_b32 v3, s11` at 0x6c in f (workgroup 0,0,0, wave 0)
;   after `s_movreld_b32 s8, s2` at 0x68 in f
; guilty pass: post-RA-hazard-rec
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: f:
; CHECK:         s_clause 0x2
; CHECK-NEXT:    s_load_b256 s[8:15], s[4:5], 0x20
; CHECK-NEXT:    s_load_b64 s[0:1], s[4:5], 0x0
; CHECK-NEXT:    s_load_b64 s[2:3], s[4:5], 0x40
; CHECK-NEXT:    v_mov_b32_e32 v8, 0
; CHECK-NEXT:    s_wait_kmcnt 0x0
; CHECK-NEXT:    v_dual_mov_b32 v0, s8 :: v_dual_mov_b32 v3, s11
; CHECK-NEXT:    v_dual_mov_b32 v1, s9 :: v_dual_mov_b32 v2, s10
; CHECK-NEXT:    v_dual_mov_b32 v4, s12 :: v_dual_mov_b32 v7, s15
; CHECK-NEXT:    v_dual_mov_b32 v5, s13 :: v_dual_mov_b32 v6, s14
; CHECK-NEXT:    s_mov_b32 m0, s3
; CHECK-NEXT:    global_store_b128 v8, v[0:3], s[0:1] scope:SCOPE_SYS
; CHECK-NEXT:    s_wait_storecnt 0x0
; CHECK-NEXT:    global_store_b128 v8, v[4:7], s[0:1] offset:16 scope:SCOPE_SYS
; CHECK-NEXT:    s_wait_storecnt 0x0
; CHECK-NEXT:    s_movreld_b32 s8, s2
; CHECK-NEXT:    v_dual_mov_b32 v0, s8 :: v_dual_mov_b32 v3, s11
; CHECK-NEXT:    v_dual_mov_b32 v1, s9 :: v_dual_mov_b32 v2, s10
; CHECK-NEXT:    v_dual_mov_b32 v4, s12 :: v_dual_mov_b32 v7, s15
; CHECK-NEXT:    v_dual_mov_b32 v5, s13 :: v_dual_mov_b32 v6, s14
; CHECK-NEXT:    global_store_b128 v8, v[0:3], s[0:1] scope:SCOPE_SYS
; CHECK-NEXT:    s_wait_storecnt 0x0
; CHECK-NEXT:    global_store_b128 v8, v[4:7], s[0:1] offset:16 scope:SCOPE_SYS
; CHECK-NEXT:    s_wait_storecnt 0x0
; CHECK-NEXT:    s_endpgm

define amdgpu_kernel void @f(ptr addrspace(1) %out, <8 x i32> %in, i32 %value, i32 range(i32 0, 8) %index) {
  store volatile <8 x i32> %in, ptr addrspace(1) %out
  %new = insertelement <8 x i32> %in, i32 %value, i32 %index
  store volatile <8 x i32> %new, ptr addrspace(1) %out
  ret void
}
