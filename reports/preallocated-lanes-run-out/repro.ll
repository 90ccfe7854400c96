; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 -amdgpu-prealloc-sgpr-spill-vgprs %s -o -
declare void @g()

define void @f(i32 inreg %kept) "amdgpu-num-sgpr"="40" "amdgpu-num-vgpr"="42" {
  call void @g()
  call void asm sideeffect "", "s"(i32 %kept)
  ret void
}
