; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -mattr=+wavefrontsize64 -vgpr-regalloc=basic -verify-machineinstrs %s -filetype=obj -o %t
; XFAIL: *
; END.
;
; In clang 23.1.3: *** Bad machine code: Non-terminator instruction after the first terminator ***
; - function:    case9111_main
; - basic block: %bb.1  (0x55f994815b68) [448B;720B)
; - instruction: 696B	%88:vreg_128 = SI_SPILL_V128_RESTORE %stack.1, $sgpr32, 0, implicit $exec :: (load (s128) from %stack.1, align 4, addrspace 5)
; First terminator was:	V_CMPX_EQ_U64_nosdst_e32_term $sgpr4_sgpr5, %85.sub0_sub1:vreg_128, implicit-def $exec, implicit $exec
; fatal error: error in backend: Found 1 machine code errors.
;
; The fix makes this pass.

define amdgpu_kernel void @case9111_main(ptr addrspace(1) align 16 %n.0, ptr addrspace(4) align 4 %n.1) "amdgpu-num-vgpr"="8" {
v199:
  %v3 = call i32 @llvm.amdgcn.workitem.id.x()
  %v10 = zext i32 %v3 to i64
  %v11 = getelementptr i8, ptr addrspace(1) %n.0, i64 %v10
  %v34 = zext i32 %v3 to i64
  %v35 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v34
  %v38 = load i32, ptr addrspace(4) %v35, align 4
  %v43 = zext i32 %v38 to i64
  %v44 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v43
  %v47 = load i32, ptr addrspace(4) %v44, align 4
  %v52 = zext i32 %v47 to i64
  %v53 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v52
  %v56 = load i32, ptr addrspace(4) %v53, align 4
  %v61 = zext i32 %v56 to i64
  %v62 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v61
  %v65 = load i32, ptr addrspace(4) %v62, align 4
  %v70 = zext i32 %v38 to i64
  %v71 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v70
  %v74 = load i32, ptr addrspace(4) %v71, align 4
  %v97 = zext i32 %v65 to i64
  %v98 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v97
  %v101 = load <2 x i32>, ptr addrspace(4) %v98, align 4
  %v104 = zext i32 %v74 to i64
  %v105 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v104
  %v106 = ptrtoint ptr addrspace(4) %v105 to i64
  %v107 = insertelement <2 x i64> <i64 0, i64 3531226367360241664>, i64 %v106, i32 0
  %v108 = bitcast <2 x i64> %v107 to <4 x i32>
  %v121 = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %v108, i32 0, i32 0, i32 0)
  %t227 = insertelement <2 x i32> undef, i32 %v121, i32 0
  %v146 = bitcast <2 x i32> %t227 to i64
  %v147 = icmp slt i64 0, %v146
  br i1 %v147, label %v229, label %v230
v229:
  br label %v230
v230:
  %v155 = phi i32 [ 0, %v229 ], [ %v47, %v199 ]
  %v181 = extractelement <2 x i32> %v101, i32 0
  %v189 = xor i32 %v181, %v155
  store i32 %v189, ptr addrspace(1) %v11, align 4
  ret void
}
declare i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32>, i32, i32, i32)
declare i32 @llvm.amdgcn.workitem.id.x()
