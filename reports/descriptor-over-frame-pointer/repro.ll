; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 %s -o -
define amdgpu_kernel void @f(ptr addrspace(1) %out) "amdgpu-num-sgpr"="40" "amdgpu-num-vgpr"="4" "frame-pointer"="all" {
n.0:
  %x = call i32 asm sideeffect "", "=v"()
  call void asm sideeffect "", "~{v[0:3]},~{s[16:31]}"()
  store i32 %x, ptr addrspace(1) %out
  ret void
}
