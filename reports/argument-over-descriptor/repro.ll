; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 %s -o -
define i32 @callee(i32 inreg %x) noinline {
  %slot = alloca i32, addrspace(5)
  store volatile i32 7, i32 addrspace(5)* %slot
  %r = load volatile i32, i32 addrspace(5)* %slot
  ret i32 %r
}

define i32 @f() {
  %r = call i32 @callee(i32 inreg 1234)
  ret i32 %r
}
