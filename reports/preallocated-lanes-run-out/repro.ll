; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 -amdgpu-prealloc-sgpr-spill-vgprs %s -o -
define void @preserve_wwm_copy_dstreg(i32 inreg %s12) #0 {
n.0:
  call void @foo()
  call void asm sideeffect "; use $0","${s12}"(i32 %s12)
  ret void
}
declare void @foo()
attributes #0 = { "amdgpu-num-vgpr"="42" "amdgpu-num-sgpr"="40"}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdgpu_code_object_version", i32 500}
