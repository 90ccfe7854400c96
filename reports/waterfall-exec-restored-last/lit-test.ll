; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -global-isel %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: v0 is wrong at the return (EXEC 0x1)
;   lane 0: expected 0xd1f617f0, got 0xe8fb0bf8
; guilty pass: instruction selection
; it ends a waterfall loop by a terminator, and a later pass puts the work of this above it:
;   %95:vgpr_32 = COPY %96
; it shows after greedy (VGPR): in @case2798_main, %95 is wrong at this instruction:
;   %30:vgpr_32 = V_ADD_U32_e64 %95, %28.sub0, 0, implicit $exec
;     lane 0: expected 0xe8fb0bf8, got 0x????????
; it goes through `%95:vgpr_32 = COPY %96`, which ran with those lanes off (EXEC 0x0)
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: case2798_main{{"?}}:
; CHECK:         v_mov_b32_e32 v2, 0x1000
; CHECK-NEXT:    v_mov_b32_e32 v3, 0x31016fac
; CHECK-NEXT:    s_movk_i32 s6, 0x1000
; CHECK-NEXT:    s_mov_b32 s7, 0x31016fac
; CHECK-NEXT:    s_mov_b32 s5, exec_lo
; CHECK-NEXT:    s_movk_i32 s10, 0x1000
; CHECK-NEXT:    s_mov_b32 s11, 0x31016fac
; CHECK:         buffer_load_dwordx2 v[0:1], v1, s[8:11], 0 offen
; CHECK:         s_waitcnt_depctr depctr_vm_vsrc(0)
; CHECK-NEXT:    s_xor_b32 exec_lo, exec_lo, s4
; CHECK-NEXT:    s_cbranch_execnz .LBB0_3
; CHECK:         s_mov_b32 exec_lo, s5
; CHECK-NEXT:    s_waitcnt vmcnt(0)
; CHECK-NEXT:    v_add_nc_u32_e32 v0, v4, v0

define i32 @case2798_main(i32 %n.3, i32 %v6, i64 %v55, i64 %v37, i64 %v57) "amdgpu-num-vgpr"="8" {
v105:
  %v38 = insertelement <2 x i64> <i64 0, i64 3531226367360241664>, i64 %v37, i32 0
  %v39 = bitcast <2 x i64> %v38 to <4 x i32>
  %v50 = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %v39, i32 0, i32 0, i32 0)
  %v58 = insertelement <2 x i64> <i64 0, i64 3531226367360241664>, i64 %v57, i32 0
  %v59 = bitcast <2 x i64> %v58 to <4 x i32>
  %v71 = call <2 x i32> @llvm.amdgcn.raw.buffer.load.v2i32(<4 x i32> %v59, i32 %v6, i32 0, i32 0)
  %v72 = bitcast <2 x i32> %v71 to i64
  %t106 = bitcast i64 %v72 to <2 x i32>
  %v95 = extractelement <2 x i32> %t106, i32 0
  %v97 = add i32 %v50, %v95
  ret i32 %v97
}
declare <2 x i32> @llvm.amdgcn.raw.buffer.load.v2i32(<4 x i32>, i32, i32, i32)
declare i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32>, i32, i32, i32)
