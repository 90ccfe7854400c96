; Blame has to run allocated MIR that spills half of a VGPR.
; lanefuzz v1: --llc llc-22 --target gfx1150 --function case3004_main --seed 14367217764920913181 --expect miscompile/greedy-vgpr/reload-in-whole-wave -- -mtriple=amdgcn-amd-amdpal
define amdgpu_gfx i32 @case3004_main(ptr addrspace(1) inreg align 16 %n.0, ptr addrspace(4) inreg align 4 %n.1, i32 inreg %n.2, i32 %n.3) convergent noinline nounwind "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-lds-kernel-id" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-num-sgpr"="36" "amdgpu-num-vgpr"="24" {
v346:
  %v6 = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %v8 = shl i32 %v6, 7
  %v9 = zext i32 %v8 to i64
  %v10 = getelementptr inbounds i8, ptr addrspace(1) %n.0, i64 %v9
  %v12 = getelementptr inbounds i8, ptr addrspace(4) %n.1, i64 40
  %v13 = load i32, ptr addrspace(4) %v12, align 4
  %v18 = and i32 %n.3, 63
  %v20 = shl i32 %v18, 2
  %v21 = zext i32 %v20 to i64
  %v22 = getelementptr inbounds i8, ptr addrspace(4) %n.1, i64 %v21
  %v24 = getelementptr inbounds i8, ptr addrspace(4) %v22, i64 128
  %v25 = load i32, ptr addrspace(4) %v24, align 4
  %v99 = and i32 %n.3, 63
  %v101 = shl i32 %v99, 2
  %v102 = zext i32 %v101 to i64
  %v103 = getelementptr inbounds i8, ptr addrspace(4) %n.1, i64 %v102
  %v105 = getelementptr inbounds i8, ptr addrspace(4) %v103, i64 144
  %v106 = load i32, ptr addrspace(4) %v105, align 4
  %v108 = and i32 %v106, 63
  %v111 = zext i32 %v108 to i64
  %v112 = getelementptr inbounds i8, ptr addrspace(4) %n.1, i64 %v111
  %v114 = getelementptr inbounds i8, ptr addrspace(4) %v112, i64 16
  %v115 = load <4 x i32>, ptr addrspace(4) %v114, align 4
  %v191 = shl i32 0, 2
  %v192 = zext i32 %v191 to i64
  %v193 = getelementptr inbounds i8, ptr addrspace(4) %n.1, i64 %v192
  %v195 = getelementptr inbounds i8, ptr addrspace(4) %v193, i64 64
  %v196 = load i32, ptr addrspace(4) %v195, align 4
  %v212 = zext i32 %v25 to i64
  %v213 = getelementptr inbounds i8, ptr addrspace(4) %n.1, i64 %v212
  %v215 = getelementptr inbounds i8, ptr addrspace(4) %v213, i64 232
  %v216 = load i16, ptr addrspace(4) %v215, align 2
  %v221 = getelementptr inbounds i8, ptr addrspace(4) %n.1, i64 228
  %v222 = load i32, ptr addrspace(4) %v221, align 4
  %v229 = and i32 %n.2, 63
  %v231 = shl i32 %v229, 2
  %v232 = zext i32 %v231 to i64
  %v233 = getelementptr inbounds i8, ptr addrspace(4) %n.1, i64 %v232
  %v235 = getelementptr inbounds i8, ptr addrspace(4) %v233, i64 104
  %v236 = load i16, ptr addrspace(4) %v235, align 2
  %v238 = and i32 %v25, 63
  %v240 = shl i32 %v238, 2
  %v241 = zext i32 %v240 to i64
  %v242 = getelementptr inbounds i8, ptr addrspace(4) %n.1, i64 %v241
  %v244 = getelementptr inbounds i8, ptr addrspace(4) %v242, i64 44
  %v245 = load i32, ptr addrspace(4) %v244, align 4
  %v246 = icmp ult i16 %v236, %v216
  %v247 = select i1 %v246, i32 %v245, i32 0
  %v248 = call i32 @llvm.smax.i32(i32 %v247, i32 %v245)
  %v250 = and i32 %v248, 63
  %v252 = shl i32 %v250, 2
  %v253 = zext i32 %v252 to i64
  %v254 = getelementptr inbounds i8, ptr addrspace(4) %n.1, i64 %v253
  %v256 = getelementptr inbounds i8, ptr addrspace(4) %v254, i64 64
  %v257 = load <4 x i32>, ptr addrspace(4) %v256, align 4
  %v258 = call i32 @llvm.amdgcn.readfirstlane(i32 %v247)
  %v260 = call i32 @llvm.amdgcn.set.inactive.i32(i32 %v248, i32 701541190)
  %v262 = add i32 %v260, 1841733122
  %v264 = add i32 %v262, 53
  %v265 = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %v264)
  %v267 = and i32 %v258, 31
  %v268 = shl i32 %n.2, %v267
  call void asm sideeffect "", "~{s14},~{s15},~{s16},~{s17},~{s18},~{s19},~{s20},~{s21},~{s22},~{s23},~{v0},~{v1},~{v2},~{v3},~{v4},~{v5},~{v6},~{v7},~{v8},~{v9},~{v10},~{v11},~{v12},~{v13},~{v14},~{v15},~{v16},~{v17},~{v18},~{v19},~{v20}"()
  %v272 = sub i32 %v222, %n.2
  %v275 = and i32 %v272, 48
  %v276 = add i32 16, %v275
  %v277 = alloca i8, i32 %v276, align 4, addrspace(5)
  store volatile <4 x i32> %v257, ptr addrspace(5) %v277, align 4
  %v285 = load volatile <4 x i32>, ptr addrspace(5) %v277, align 4
  %v288 = xor i32 %v13, %v268
  %v308 = getelementptr inbounds i8, ptr addrspace(1) %v10, i64 68
  store <4 x i32> %v115, ptr addrspace(1) %v308, align 4
  %v318 = add i32 %v288, 0
  %v319 = xor i32 %v318, %v196
  %v322 = zext i16 %v216 to i32
  %v323 = add i32 %v319, %v322
  %v324 = extractelement <4 x i32> %v115, i32 0
  %v325 = extractelement <4 x i32> %v115, i32 1
  %v326 = extractelement <4 x i32> %v115, i32 2
  %v328 = add i32 %v323, %v324
  %v329 = xor i32 %v328, %v325
  %v330 = add i32 %v329, %v326
  %v332 = add i32 %v330, %v265
  ret i32 %v332
}
declare i32 @llvm.amdgcn.mbcnt.lo(i32, i32)
declare i32 @llvm.amdgcn.readfirstlane(i32)
declare i32 @llvm.amdgcn.set.inactive.i32(i32, i32)
declare i32 @llvm.amdgcn.strict.wwm.i32(i32)
declare i32 @llvm.smax.i32(i32, i32)
