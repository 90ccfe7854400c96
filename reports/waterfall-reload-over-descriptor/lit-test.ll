; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx904 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: what was stored to the stack by `volatile` is not there at the end
;   lane 1: expected 0x37538dec, got 0x94e96807
; guilty pass: si-opt-vgpr-liverange
; it calls a value dead that the next trip of a waterfall loop reads, so this overwrites it:
;   $vgpr1 = BUFFER_LOAD_DWORD_OFFSET $sgpr0_sgpr1_sgpr2_sgpr3, 0, 16, 0, 0, implicit $exec :: (load (s32) from %stack.1, addrspace 5)
; it shows after greedy (VGPR): in @case635_main, v1 is wrong at this instruction:
;   v_readfirstlane_b32 s12, v1
;     lane 1: expected 0x378fadc9, got 0x00000040
; `renamable $vgpr1 = SI_SPILL_V32_RESTORE %stack.4, $sgpr32, 0, implicit $exec`, which the pass added, overwrites it
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: case635_main{{"?}}:
; CHECK:         buffer_store_dword v5, off, s[0:3], 0 offset:32
; CHECK-NEXT:    s_waitcnt vmcnt(1)
; CHECK-NEXT:    v_lshlrev_b32_e32 v7, 7, v0
; CHECK-NEXT:    .LBB0_1:
; CHECK-NEXT:    v_readfirstlane_b32 s12, v1

define amdgpu_kernel void @case635_main(ptr addrspace(1) align 16 %n.0, ptr addrspace(4) align 4 %n.1) "amdgpu-num-vgpr"="8" {
v203:
  %array0 = alloca [4 x i32], align 16, addrspace(5)
  %v3 = call i32 @llvm.amdgcn.workitem.id.x()
  %v9 = shl i32 %v3, 7
  %v10 = zext i32 %v9 to i64
  %v11 = getelementptr i8, ptr addrspace(1) %n.0, i64 %v10
  %v21 = shl i32 %v3, 2
  %v22 = zext i32 %v21 to i64
  %v23 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v22
  %v26 = load i32, ptr addrspace(4) %v23, align 4
  %v30 = shl i32 %v26, 2
  %v31 = zext i32 %v30 to i64
  %v32 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v31
  %v35 = load i32, ptr addrspace(4) %v32, align 4
  %v37 = and i32 %v3, 63
  %v39 = shl i32 %v37, 2
  %v40 = zext i32 %v39 to i64
  %v41 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v40
  %v44 = load i32, ptr addrspace(4) %v41, align 4
  %v48 = shl i32 %v44, 2
  %v49 = zext i32 %v48 to i64
  %v50 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v49
  %v52 = getelementptr i8, ptr addrspace(4) %v50, i64 28
  %v53 = load i32, ptr addrspace(4) %v52, align 4
  %v57 = shl i32 %v53, 2
  %v58 = zext i32 %v57 to i64
  %v59 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v58
  %v62 = load i32, ptr addrspace(4) %v59, align 4
  %v93 = shl i32 %v62, 2
  %v94 = zext i32 %v93 to i64
  %v95 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v94
  %v98 = load <2 x i32>, ptr addrspace(4) %v95, align 4
  %v120 = shl i32 %v44, 2
  %v121 = zext i32 %v120 to i64
  %v122 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v121
  %v125 = load <2 x i32>, ptr addrspace(4) %v122, align 4
  %v138 = shl i32 %v35, 2
  %v139 = zext i32 %v138 to i64
  %v140 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v139
  %v143 = load i32, ptr addrspace(4) %v140, align 4
  %v146 = zext i32 %v26 to i64
  %v147 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v146
  %v148 = ptrtoint ptr addrspace(4) %v147 to i64
  %v149 = insertelement <2 x i64> <i64 0, i64 703326664527872>, i64 %v148, i32 0
  %v150 = bitcast <2 x i64> %v149 to <4 x i32>
  %v154 = icmp ne i32 %v26, 0
  %v155 = select i1 %v154, i32 64, i32 128
  %v161 = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %v150, i32 0, i32 %v155, i32 0)
  %v166 = getelementptr i8, ptr addrspace(1) %v11, i64 4
  store i32 %v3, ptr addrspace(1) %v166, align 4
  %t221 = insertelement <4 x i32> undef, i32 %v161, i32 0
  %t224 = insertelement <4 x i32> %t221, i32 %v62, i32 3
  store volatile <4 x i32> %t224, ptr addrspace(5) %array0, align 4
  %v187 = extractelement <2 x i32> %v98, i32 1
  %v192 = extractelement <2 x i32> %v125, i32 0
  %v193 = extractelement <2 x i32> %v125, i32 1
  %v194 = add i32 %v187, %v192
  %v195 = xor i32 %v194, %v193
  %v197 = xor i32 %v195, %v143
  %v200 = load i32, ptr addrspace(1) %v11, align 4
  %v201 = add i32 %v200, %v197
  store i32 %v201, ptr addrspace(1) %v11, align 4
  ret void
}
declare i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32>, i32, i32, i32)
declare i32 @llvm.amdgcn.workitem.id.x()
