; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel %s -o -
define i64 @f(i64 %x) {
  %r = or i64 %x, -1554872894
  ret i64 %r
}
