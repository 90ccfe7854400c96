; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %s -o -
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %b) {
n.0:
  %wide.a = sext i32 %a to i64
  %wide.b = sext i32 %b to i64
  %quotient = sdiv i64 %wide.a, %wide.b
  store i64 %quotient, ptr addrspace(1) %out
  ret void
}
