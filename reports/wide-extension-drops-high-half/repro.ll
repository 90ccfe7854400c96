; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1150 -mattr=+wavefrontsize64 -global-isel %s -o -
define i32 @case807_main(i32 inreg %n.2, i44 inreg %v264) {
v337:
  %v265 = call i44 @llvm.smin.i44(i44 %v264, i44 65535)
  %v279 = zext i44 %v265 to i64
  %t393 = bitcast i64 %v279 to <2 x i32>
  %v288 = extractelement <2 x i32> %t393, i32 0
  ret i32 %v288
}
declare i44 @llvm.smin.i44(i44, i44)
