; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: f does not preserve callee-saved v40 in lane 0: it held 0x76280000 and now holds 0xffffff80
;   at `s_setpc_b64 s[30:31]` at 0x40 in f (workgroup 0,0,0, wave 0)
;   after `v_mov_b32_e32 v40, s16` at 0x4 in f
; guilty pass: postrapseudos
; in @f, v40 is wrong at this instruction:
;   S_SETPC_B64_return undef $sgpr30_sgpr31
;     lane 0: expected 0x76280000, got 0xffffff80
; `v_mov_b32_e32 v40, s16`, which the pass added, overwrites it
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: f{{"?}}:
; CHECK:         v_mov_b32_e32 v40, s16
; CHECK-NEXT:    v_mov_b32_e32 v39, v7
; CHECK-NEXT:    v_mov_b32_e32 v38, v6
; CHECK-NEXT:    v_mov_b32_e32 v37, v5
; CHECK-NEXT:    v_mov_b32_e32 v36, v4
; CHECK-NEXT:    v_mov_b32_e32 v35, v3
; CHECK-NEXT:    v_mov_b32_e32 v34, v2
; CHECK-NEXT:    v_mov_b32_e32 v33, v1
; CHECK-NEXT:    v_mov_b32_e32 v32, v0
; CHECK:         v_accvgpr_write_b32 a1, v40
; CHECK:         s_setpc_b64 s[30:31]

define void @f(<8 x i32> %high, i32 inreg %x) {
n.0:
  %low = call <32 x i32> asm sideeffect "", "={v[0:31]}"()
  call void asm sideeffect "", "{a1}"(i32 %x)
  call void asm sideeffect "", "{v[0:31]}"(<32 x i32> %low)
  call void asm sideeffect "", "{v[32:39]}"(<8 x i32> %high)
  ret void
}
