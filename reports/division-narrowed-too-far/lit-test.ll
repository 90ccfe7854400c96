; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: global memory is wrong at the end
;   at 0x100000000004: expected 0x00000000, got 0xffffffff
; guilty pass: instruction selection
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: k{{"?}}:
; CHECK:         s_load_dwordx4 s[0:3], s[4:5], 0x0
; CHECK-NEXT:    v_mov_b32_e32 v1, 0
; CHECK-NEXT:    s_waitcnt lgkmcnt(0)
; CHECK-NEXT:    s_abs_i32 s4, s3
; CHECK-NEXT:    v_cvt_f32_u32_e32 v0, s4
; CHECK-NEXT:    s_sub_i32 s5, 0, s4
; CHECK-NEXT:    s_xor_b32 s3, s2, s3
; CHECK:         s_xor_b32 s2, s2, s3
; CHECK-NEXT:    s_sub_i32 s2, s2, s3
; CHECK-NEXT:    s_ashr_i32 s3, s2, 31
; CHECK-NEXT:    v_mov_b32_e32 v2, s2
; CHECK-NEXT:    v_mov_b32_e32 v3, s3
; CHECK-NEXT:    global_store_dwordx2 v1, v[2:3], s[0:1]
; CHECK-NEXT:    s_endpgm

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %b) {
n.0:
  %wide.a = sext i32 %a to i64
  %wide.b = sext i32 %b to i64
  %quotient = sdiv i64 %wide.a, %wide.b
  store i64 %quotient, ptr addrspace(1) %out
  ret void
}
