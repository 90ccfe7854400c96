; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1150 %s -o - | FileCheck %s
; END.
;
; In clang 23.1.3: what was stored to the stack by `volatile` is not there at the end
;   lane 0: expected 0x00000100, got 0x01000100
; guilty pass: si-fold-operands
; in @case7534_main, %43 is wrong at this instruction:
;   %45:vgpr_16 = V_OR_B16_t16_e64 0, killed %38, 0, %43, 0, implicit $exec
;     expected 0x????0000, got 0x00000100
; `%43:sreg_32 = S_AND_B32 killed %41, 257, implicit-def dead $scc`, which the pass added, overwrites it
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: case7534_main{{"?}}:
; CHECK:         v_and_b32_e32 v0, 0x3ff, v0
; CHECK-NEXT:    v_mov_b16_e32 v1.l, 0xc590
; CHECK-NEXT:    s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_2)
; CHECK-NEXT:    v_mov_b16_e32 v1.h, v0.l
; CHECK-NEXT:    v_and_b16 v0.l, 0xff, v0.l
; CHECK-NEXT:    v_lshrrev_b32_e32 v1, 24, v1
; CHECK-NEXT:    s_waitcnt lgkmcnt(0)
; CHECK:         v_lshlrev_b16 v0.l, 8, v0.l
; CHECK-NEXT:    v_mov_b16_e32 v1.l, v2.l
; CHECK-NEXT:    s_or_b32 s0, s0, s1
; CHECK-NEXT:    s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; CHECK-NEXT:    s_and_b32 s0, s0, 0x101
; CHECK-NEXT:    v_or_b16 v0.l, v1.l, v0.l
; CHECK-NEXT:    s_delay_alu instid0(VALU_DEP_1)

define amdgpu_kernel void @case7534_main(<4 x i8> %v83) {
v148:
  %array0 = alloca [4 x i32], align 16, addrspace(5)
  %v3 = call i32 @llvm.amdgcn.workitem.id.x()
  %v57 = bitcast i32 %v3 to <2 x i16>
  %v58 = shufflevector <2 x i16> %v57, <2 x i16> <i16 -14960, i16 -14960>, <2 x i32> <i32 2, i32 0>
  %v59 = bitcast <2 x i16> %v58 to i32
  %v82 = bitcast i32 %v59 to <4 x i8>
  %v84 = icmp uge <4 x i8> %v82, %v83
  %v85 = zext <4 x i1> %v84 to <4 x i8>
  %v88 = bitcast <4 x i8> %v85 to i32
  store volatile i32 %v88, ptr addrspace(5) %array0, align 4
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.x()
