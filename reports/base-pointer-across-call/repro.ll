; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 %s -o -
define amdgpu_gfx i32 @callee(i32 %x, i32 inreg %n) {
n.0:
  %square = mul i32 %n, %n
  ret i32 %square
}
define amdgpu_gfx i32 @f(i32 %x, i32 inreg %n) {
n.0:
  %fixed = alloca i32, align 64, addrspace(5)
  %array = alloca i32, i32 %n, align 4, addrspace(5)
  store volatile i32 %x, ptr addrspace(5) %fixed
  store volatile i32 %x, ptr addrspace(5) %array
  %r = call amdgpu_gfx i32 @callee(i32 %x, i32 inreg %n)
  ret i32 %r
}
