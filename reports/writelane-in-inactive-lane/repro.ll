; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o -
define i32 @f(i32 inreg %value, i32 %old) {
  %new = call i32 @llvm.amdgcn.writelane(i32 %value, i32 0, i32 %old)
  ret i32 %new
}
declare i32 @llvm.amdgcn.writelane(i32, i32, i32)
