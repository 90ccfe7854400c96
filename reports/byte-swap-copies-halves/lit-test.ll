; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O0 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: v0 is wrong at the return (EXEC 0x1)
;   lane 0: expected 0xffffffff, got 0xffff53e4
; guilty pass: instruction selection
; in @f, at this instruction:
;   %11:_(s64) = G_BSWAP %0
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: f{{"?}}:
; CHECK:         scratch_store_b32 off, v1, s32
; CHECK-NEXT:    v_mov_b32_e32 v1, v0
; CHECK-NEXT:    scratch_load_b32 v0, off, s32
; CHECK:         s_waitcnt vmcnt(0)
; CHECK-NEXT:    v_mov_b32_e32 v2, v0
; CHECK-NEXT:    v_mov_b16_e32 v0.l, v1.l
; CHECK-NEXT:    s_mov_b32 s0, 0x10203
; CHECK-NEXT:    v_perm_b32 v0, 0, v0, s0
; CHECK-NEXT:    v_mov_b16_e32 v1.l, v2.l
; CHECK-NEXT:    v_perm_b32 v1, 0, v1, s0
; CHECK:         v_mov_b32_e32 v2, v0
; CHECK-NEXT:    v_mov_b32_e32 v0, v1
; CHECK-NEXT:    s_mov_b32 s0, 32
; CHECK-NEXT:    v_lshrrev_b64 v[1:2], s0, v[1:2]

define i64 @f(i64 %x) {
  %r = call i64 @llvm.bswap.i64(i64 %x)
  ret i64 %r
}

declare i64 @llvm.bswap.i64(i64)
