; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o -
define internal i32 @triple(i32 %x) {
n.0:
  ret i32 %x
}
define i32 @f(i32 inreg %x) {
n.0:
  %y = call i32 @triple(i32 %x)
  %all = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %y)
  ret i32 %all
}
declare i32 @llvm.amdgcn.strict.wwm.i32(i32)
