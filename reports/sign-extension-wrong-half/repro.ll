; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel %s -o -
define i64 @f(i64 %x) {
  %up = shl i64 %x, 20
  %r = ashr i64 %up, 20
  ret i64 %r
}
