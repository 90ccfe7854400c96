; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -mattr=+wavefrontsize64 -mattr=+enable-flat-scratch -global-isel -verify-machineinstrs %s -o -
define amdgpu_kernel void @case263_main(ptr addrspace(1) align 16 %n.0, ptr addrspace(4) align 4 %n.1, i32 %v197, i32 %v4, i32 %v14, i32 %v225) "amdgpu-num-vgpr"="10" {
v296:
  %array0 = alloca [990 x i32], align 4, addrspace(5)
  %array1 = alloca [4 x i32], align 16, addrspace(5)
  %v3 = call i32 @llvm.amdgcn.workitem.id.x()
  %v7 = add i32 %v3, %v4
  %v22 = zext i32 %v7 to i64
  %v23 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v22
  %v26 = load i32, ptr addrspace(4) %v23, align 4
  %v58 = zext i32 %v26 to i64
  %v59 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v58
  %v62 = load i32, ptr addrspace(4) %v59, align 4
  %v76 = zext i32 %v26 to i64
  %v77 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v76
  %v79 = getelementptr i8, ptr addrspace(4) %v77, i64 232
  %v80 = load i32, ptr addrspace(4) %v79, align 4
  %v94 = zext i32 %v80 to i64
  %v95 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v94
  %v98 = load i32, ptr addrspace(4) %v95, align 4
  %v130 = zext i32 %v98 to i64
  %v131 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v130
  %v133 = getelementptr i8, ptr addrspace(4) %v131, i64 240
  %v134 = load i32, ptr addrspace(4) %v133, align 4
  %v139 = zext i32 %v134 to i64
  %v140 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v139
  %v143 = load i32, ptr addrspace(4) %v140, align 4
  %v157 = zext i32 %v80 to i64
  %v158 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v157
  %v161 = load i32, ptr addrspace(4) %v158, align 4
  %v202 = zext i32 %v98 to i64
  %v203 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v202
  %v206 = load i32, ptr addrspace(4) %v203, align 4
  %v210 = icmp ne i32 %v161, 0
  br i1 %v210, label %v320, label %v322
v320:
  %t324 = insertelement <4 x i32> zeroinitializer, i32 %v62, i32 1
  %t325 = insertelement <4 x i32> %t324, i32 %v80, i32 2
  %t326 = insertelement <4 x i32> %t325, i32 %v206, i32 3
  store volatile <4 x i32> %t326, ptr addrspace(5) %array0, align 4
  %t328 = insertelement <4 x i32> undef, i32 %v143, i32 0
  %t329 = insertelement <4 x i32> %t328, i32 %v7, i32 1
  %t330 = insertelement <4 x i32> %t329, i32 %v7, i32 2
  %t331 = insertelement <4 x i32> %t330, i32 %v134, i32 3
  store volatile <4 x i32> %t331, ptr addrspace(5) %array1, align 4
  store <4 x i32> zeroinitializer, ptr addrspace(1) %n.0, align 4
  br label %v321
v322:
  br label %v321
v321:
  %v248 = phi i32 [ %v62, %v320 ], [ %v14, %v322 ]
  %v249 = phi i32 [ 0, %v320 ], [ %v225, %v322 ]
  %v252 = lshr i32 %v249, %v248
  %v278 = xor i32 %v134, %v143
  %v287 = xor i32 %v278, %v197
  %v288 = add i32 %v287, %v206
  %v289 = xor i32 %v288, %v252
  store i32 %v289, ptr addrspace(1) %n.0, align 4
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.x()
