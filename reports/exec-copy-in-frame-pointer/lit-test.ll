; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O0 %s -o - | FileCheck %s
; END.
;
; In clang 23.1.3: scratch offset 0xd0030 is out of bounds in lane 0
;   at `scratch_load_b32 v8, off, s33 offset:48` at 0x5b0 in case1711_main (workgroup 0,0,0, wave 0)
; guilty pass: prolog-epilog
; this puts EXEC aside in a register that the frame is reached through:
;   $sgpr33 = S_OR_SAVEEXEC_B32 -1, implicit-def $exec, implicit-def dead $scc, implicit $exec
; it shows after prolog-epilog: in @case1711_main, at this instruction:
;   scratch_load_b32 v8, off, s33 offset:48
; scratch offset 0xd0030 is out of bounds in lane 0
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: case1711_main{{"?}}:
; CHECK:         v_readlane_b32 s30, v8, 0
; CHECK-NEXT:    v_readlane_b32 s31, v8, 1
; CHECK-NEXT:    v_readlane_b32 s0, v8, 2
; CHECK-NEXT:    s_xor_saveexec_b32 s1, -1
; CHECK-NEXT:    scratch_load_b32 v8, off, s33 offset:48

define { i32, i32, <3 x i32> } @case1711_main(ptr addrspace(1) inreg align 16 %n.0, ptr addrspace(4) inreg align 4 %n.1, i32 inreg %n.2, i64 inreg %v215, i64 %v45) "amdgpu-num-sgpr"="36" {
v315:
  %v15 = getelementptr i8, ptr addrspace(4) %n.1, i64 140
  %v16 = load <4 x i32>, ptr addrspace(4) %v15, align 4
  %v21 = getelementptr i8, ptr addrspace(4) %n.1, i64 4092
  %v22 = load i32, ptr addrspace(4) %v21, align 4
  %v24 = getelementptr i8, ptr addrspace(4) %n.1, i64 76
  %v25 = load <4 x i32>, ptr addrspace(4) %v24, align 4
  %v27 = getelementptr i8, ptr addrspace(4) %n.1, i64 172
  %v28 = load <8 x i32>, ptr addrspace(4) %v27, align 4
  %v30 = getelementptr i8, ptr addrspace(4) %n.1, i64 136
  %v31 = load <2 x i32>, ptr addrspace(4) %v30, align 4
  %v34 = load <2 x i32>, ptr addrspace(4) %n.1, align 4
  %v46 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v45
  %v49 = load i32, ptr addrspace(4) %v46, align 4
  %v71 = shl i32 %v49, 2
  %v72 = zext i32 %v71 to i64
  %v73 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v72
  %v76 = load i32, ptr addrspace(4) %v73, align 4
  %v81 = zext i32 %v76 to i64
  %v82 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v81
  %v85 = load i32, ptr addrspace(4) %v82, align 4
  %v99 = zext i32 %v85 to i64
  %v100 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v99
  %v103 = load i32, ptr addrspace(4) %v100, align 4
  %v195 = and i32 %v103, 1
  %v196 = insertelement <3 x i32> zeroinitializer, i32 %v103, i32 %v195
  store <3 x i32> %v196, ptr addrspace(1) %n.0, align 4
  %t349 = insertelement <2 x i32> undef, i32 %v22, i32 0
  %v208 = bitcast <2 x i32> %t349 to i64
  %v216 = sub i64 %v208, %v215
  %t353 = insertelement <2 x i32> undef, i32 %n.2, i32 0
  %t354 = insertelement <2 x i32> %t353, i32 %v22, i32 1
  %v217 = bitcast <2 x i32> %t354 to i64
  %v218 = lshr i64 %v216, 2
  %v220 = sub nsw i64 %v218, %v217
  store <4 x i32> %v16, ptr addrspace(1) %n.0, align 4
  store <4 x i32> %v25, ptr addrspace(1) %n.0, align 4
  store <8 x i32> %v28, ptr addrspace(1) %n.0, align 4
  %v230 = extractelement <2 x i32> %v31, i32 0
  %v234 = extractelement <2 x i32> %v34, i32 0
  %v236 = xor i32 %v230, %v234
  %t363 = bitcast i64 %v220 to <2 x i32>
  %v244 = extractelement <2 x i32> %t363, i32 0
  %v246 = add i32 %v236, %v244
  %t374 = insertvalue { i32, i32, <3 x i32> } undef, i32 %v246, 0
  ret { i32, i32, <3 x i32> } %t374
}
