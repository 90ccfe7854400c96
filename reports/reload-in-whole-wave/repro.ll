; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O2 %s -o -
define i32 @f(i32 %x) "amdgpu-num-vgpr"="9" {
  %y = call i32 asm sideeffect "", "=s,~{v[0:7]}"()
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 %y)
  %sum = add i32 %all, 5
  %r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %sum)
  ret i32 %r
}

declare i32 @llvm.amdgcn.set.inactive.i32(i32, i32)
declare i32 @llvm.amdgcn.strict.wwm.i32(i32)
