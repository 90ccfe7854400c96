; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: v0 is wrong at the return (EXEC 0x1)
;   lane 0: expected 0xe6db3486, got 0xfffffffc
; guilty pass: peephole-opt
; in @f, scc is wrong at this instruction:
;   %31:sreg_64_xexec = S_CSELECT_B64 -1, 0, implicit $scc
;     expected 0x00000001, got 0x00000000
; the pass put `S_BITCMP0_B32 %11, 0, implicit-def $scc` between it and `S_CMP_LT_I32 killed %20, %21, implicit-def $scc`
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: f{{"?}}:
; CHECK:         s_bitcmp1_b32 s16, 0
; CHECK-NEXT:    s_cselect_b32 s4, s18, s17
; CHECK-NEXT:    s_cmp_lt_i32 s4, 0
; CHECK-NEXT:    v_mov_b32_e32 v1, 0
; CHECK-NEXT:    s_cbranch_scc1 .LBB0_2
; CHECK:         s_bitcmp0_b32 s16, 0
; CHECK-NEXT:    v_mov_b32_e32 v1, s18
; CHECK-NEXT:    s_cselect_b64 vcc, -1, 0
; CHECK-NEXT:    v_mov_b32_e32 v2, s17
; CHECK-NEXT:    v_cndmask_b32_e32 v1, v1, v0, vcc
; CHECK-NEXT:    v_cndmask_b32_e32 v0, v2, v0, vcc
; CHECK-NEXT:    v_add_u32_e32 v1, v0, v1

define i32 @f(i32 inreg %bits, <2 x i32> inreg %old, i32 %value) {
entry:
  %bit = and i32 %bits, 1
  %chosen = extractelement <2 x i32> %old, i32 %bit
  %skips = icmp slt i32 %chosen, 0
  br i1 %skips, label %out, label %insert
insert:
  %index = and i32 %bits, 1
  %new = insertelement <2 x i32> %old, i32 %value, i32 %index
  %low = extractelement <2 x i32> %new, i32 0
  %high = extractelement <2 x i32> %new, i32 1
  %sum = add i32 %low, %high
  br label %out
out:
  %result = phi i32 [ %sum, %insert ], [ 0, %entry ]
  ret i32 %result
}
