; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o -
define i32 @callee(i32 inreg %x) {
n.0:
  %slot = alloca i32, addrspace(5)
  store volatile i32 7, ptr addrspace(5) %slot
  ret i32 0
}
define i32 @f() {
n.0:
  %r = call i32 @callee(i32 inreg 1234)
  ret i32 %r
}
