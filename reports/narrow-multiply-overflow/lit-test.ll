; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx12-generic -O0 %s -o - | FileCheck %s
; END.
;
; In clang 23.1.3: v0 is wrong at the return (EXEC 0x1)
;   lane 0: expected 0x00000000, got 0x????????
; guilty pass: instruction selection
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: case4555_main{{"?}}:
; CHECK:         v_and_b32_e64 v0, 1, v0
; CHECK-NEXT:    v_cmp_eq_u32_e64 s0, v0, 1
; CHECK-NEXT:    v_mov_b16_e64 v0.h, -1
; CHECK-NEXT:    v_mov_b16_e64 v0.l, 0
; CHECK-NEXT:    s_wait_alu depctr_va_sdst(0)
; CHECK-NEXT:    v_cndmask_b16 v1.l, v0.l, v0.h, s0
; CHECK-NEXT:    v_mad_co_i64_i32 v[1:2], s0, v0, v1, 0
; CHECK:         v_mov_b16_e32 v0.h, v3.l
; CHECK-NEXT:    v_ashrrev_i16 v0.h, v0.l, v0.h
; CHECK-NEXT:    v_mov_b32_e32 v1, v2
; CHECK-NEXT:    v_mov_b16_e32 v0.l, v1.l
; CHECK-NEXT:    v_cmp_ne_u16_e64 s0, v0.l, v0.h
; CHECK-NEXT:    s_wait_alu depctr_va_sdst(0)
; CHECK-NEXT:    v_cndmask_b32_e64 v0, 0, -1, s0

define i32 @case4555_main(i1 %v148) {
v197:
  %v149 = select i1 %v148, i16 -1, i16 0
  %v150 = call { i16, i1 } @llvm.smul.with.overflow.i16(i16 0, i16 %v149)
  %v152 = extractvalue { i16, i1 } %v150, 1
  %v153 = sext i1 %v152 to i16
  %v155 = sext i16 %v153 to i32
  ret i32 %v155
}
declare { i16, i1 } @llvm.smul.with.overflow.i16(i16, i16)
