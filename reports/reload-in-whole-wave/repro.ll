; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 %s -o -
define i32 @f(i32 %x) "amdgpu-num-vgpr"="9" {
n.0:
  %y = call i32 asm sideeffect "", "=s,~{v[0:7]}"()
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 %y)
  %r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %all)
  ret i32 %r
}
declare i32 @llvm.amdgcn.set.inactive.i32(i32, i32)
declare i32 @llvm.amdgcn.strict.wwm.i32(i32)
