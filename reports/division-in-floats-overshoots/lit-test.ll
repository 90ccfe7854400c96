; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1011 -mattr=+wavefrontsize64 -O0 %s -o - | FileCheck %s
; END.
;
; In clang 23.1.3: v0 is wrong at the return (EXEC 0x4000)
;   lane 14: expected 0x0028e217, got 0x0028e218
; guilty pass: instruction selection
; in @case1628_main, at this instruction:
;   %21:_(i32) = G_UDIV %18, %20
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: case1628_main{{"?}}:
; CHECK:         s_mov_b32 s4, 0xffffff
; CHECK-NEXT:    v_and_b32_e64 v1, v1, s4
; CHECK-NEXT:    v_and_b32_e64 v0, v0, s4
; CHECK-NEXT:    v_cvt_f32_u32_e64 v1, v1
; CHECK-NEXT:    v_cvt_f32_u32_e64 v2, v0
; CHECK-NEXT:    v_rcp_f32_e64 v0, v2
; CHECK-NEXT:    v_mul_f32_e64 v0, v1, v0
; CHECK:         s_mov_b32 s8, 1
; CHECK-NEXT:    s_mov_b32 s5, 0
; CHECK-NEXT:    v_mov_b32_e32 v1, s8
; CHECK-NEXT:    v_cndmask_b32_e64 v1, s5, v1, s[6:7]
; CHECK-NEXT:    v_cvt_u32_f32_e64 v0, v0
; CHECK-NEXT:    v_add_nc_u32_e64 v0, v0, v1
; CHECK-NEXT:    v_and_b32_e64 v0, v0, s4

define i32 @case1628_main(i8 addrspace(1)* inreg align 16 %n.0, i8 addrspace(4)* inreg align 4 %n.1, i32 inreg %n.2, i32 %n.3, i32 %n.4) {
v56:
  %v35 = trunc i32 %n.4 to i24
  %v42 = zext i24 %v35 to i32
  %v43 = trunc i32 %n.3 to i24
  %v44 = zext i24 %v43 to i32
  %v47 = udiv i32 %v42, %v44
  ret i32 %v47
}
