; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -global-isel %s -o -
define amdgpu_kernel void @f(ptr addrspace(1) %out, <8 x i32> %in, i32 %value, i32 range(i32 0, 8) %index) {
  store volatile <8 x i32> %in, ptr addrspace(1) %out
  %new = insertelement <8 x i32> %in, i32 %value, i32 %index
  store volatile <8 x i32> %new, ptr addrspace(1) %out
  ret void
}
