; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: v0 is wrong at the return (EXEC 0x1)
;   lane 0: expected 0x0000000b, got 0x0000000a
; guilty pass: instruction selection
; the code is right if its stack objects stay in memory, by -disable-promote-alloca-to-vector
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: pick{{"?}}:
; CHECK:         s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; CHECK-NEXT:    s_or_b32 s0, s0, 2.0
; CHECK-NEXT:    s_delay_alu instid0(SALU_CYCLE_1)
; CHECK-NEXT:    s_cmp_eq_u32 s0, 1
; CHECK-NEXT:    s_cselect_b32 s1, 11, 10
; CHECK-NEXT:    s_cmp_lg_u32 s0, 2
; CHECK-NEXT:    s_cselect_b32 s1, s1, 12
; CHECK-NEXT:    s_cmp_lg_u32 s0, 3
; CHECK-NEXT:    s_cselect_b32 s0, s1, 13
; CHECK-NEXT:    s_delay_alu instid0(SALU_CYCLE_1)
; CHECK-NEXT:    v_mov_b32_e32 v0, s0
; CHECK-NEXT:    s_setpc_b64 s[30:31]

define i32 @pick(i32 inreg %index) {
n.0:
  %table = alloca [4 x i32], align 4, addrspace(5)
  store <4 x i32> <i32 10, i32 11, i32 12, i32 13>, ptr addrspace(5) %table, align 4
  %wrapping = or i32 %index, 1073741824
  %slot = getelementptr i32, ptr addrspace(5) %table, i32 %wrapping
  %element = load i32, ptr addrspace(5) %slot, align 4
  ret i32 %element
}
