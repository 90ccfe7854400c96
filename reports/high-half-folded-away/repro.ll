; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1150 %s -o -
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
