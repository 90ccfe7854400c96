; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 %s -o -
define i32 @f(i32 %a, i32 %b) {
n.0:
  %a1 = ashr i32 %a, 22
  %a2 = call i32 @llvm.smax.i32(i32 %a1, i32 0)
  %a3 = call i32 @llvm.smin.i32(i32 %a2, i32 255)
  %b1 = ashr i32 %b, 22
  %b2 = call i32 @llvm.smax.i32(i32 %b1, i32 0)
  %b3 = call i32 @llvm.smin.i32(i32 %b2, i32 255)
  %high = shl i32 %b3, 8
  %both = or i32 %high, %a3
  ret i32 %both
}
declare i32 @llvm.smax.i32(i32, i32)
declare i32 @llvm.smin.i32(i32, i32)
