; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -global-isel %s -o -
define amdgpu_kernel void @f(ptr addrspace(1) %out, i32 %x) {
  %shifted = shl i32 %x, 1
  %value = ashr i32 %shifted, 30
  %index = and i32 %value, 1
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %old = insertelement <3 x i32> poison, i32 %lane, i64 0
  %new = insertelement <3 x i32> %old, i32 %value, i32 %index
  %first = extractelement <3 x i32> %new, i64 0
  store i32 %first, ptr addrspace(1) %out
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
