; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: global memory is wrong at the end
;   at 0x100000000004: expected 0x3f003f00, got 0x00010001
; guilty pass: si-fold-operands
; in @case5705_main, %9 is wrong at this instruction:
;   %15:vreg_128_align2 = REG_SEQUENCE %5, %subreg.sub0, %9, %subreg.sub1, %5, %subreg.sub2, %5, %subreg.sub3
;     lane 0: expected 0x3f003f00, got 0x00010001
; `%9:vgpr_32 = nofpexcept V_PK_ADD_BF16 8, killed %7, 0, 16128, 0, 0, 0, 0, 0, implicit $mode, implicit $exec`, which the pass added, overwrites it
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: case5705_main{{"?}}:
; CHECK:         s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 25, 1), 1
; CHECK-NEXT:    s_load_b96 s[0:2], s[4:5], 0x0
; CHECK-NEXT:    v_mov_b32_e32 v0, 0
; CHECK-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; CHECK-NEXT:    v_dual_mov_b32 v2, v0 :: v_dual_mov_b32 v3, v0
; CHECK-NEXT:    s_wait_kmcnt 0x0
; CHECK-NEXT:    v_pk_add_bf16 v1, s2, 0.5 op_sel_hi:[1,0]
; CHECK-NEXT:    scratch_store_b128 off, v[0:3], off scope:SCOPE_SYS
; CHECK-NEXT:    s_wait_storecnt 0x0
; CHECK-NEXT:    scratch_load_b128 v[2:5], off, off scope:SCOPE_SYS
; CHECK-NEXT:    s_wait_loadcnt 0x0
; CHECK-NEXT:    global_store_b128 v0, v[2:5], s[0:1]
; CHECK-NEXT:    s_endpgm

define amdgpu_kernel void @case5705_main(ptr addrspace(1) align 16 %n.0, <2 x bfloat> %v15) {
v95:
  %array0 = alloca [4 x i32], align 4, addrspace(5)
  %v17 = bitcast <2 x i16> <i16 16128, i16 16128> to <2 x bfloat>
  %v18 = fadd <2 x bfloat> %v15, %v17
  %v20 = bitcast <2 x bfloat> %v18 to <2 x i16>
  %v21 = bitcast <2 x i16> %v20 to i32
  %t103 = insertelement <4 x i32> zeroinitializer, i32 %v21, i32 1
  store volatile <4 x i32> %t103, ptr addrspace(5) %array0, align 4
  %v86 = load volatile <4 x i32>, ptr addrspace(5) %array0, align 4
  store <4 x i32> %v86, ptr addrspace(1) %n.0, align 4
  ret void
}
