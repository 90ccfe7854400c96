; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O2 %s -o -
define amdgpu_kernel void @f(i32 addrspace(1)* %out) "amdgpu-num-sgpr"="40" "amdgpu-num-vgpr"="4" "frame-pointer"="all" {
  %x = call i32 asm sideeffect "", "=v"()
  call void asm sideeffect "", "~{v[0:3]},~{s[16:31]}"()
  store i32 %x, i32 addrspace(1)* %out
  ret void
}
