; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o -
define i32 @pick(i32 inreg %index) {
n.0:
  %table = alloca [4 x i32], align 4, addrspace(5)
  store <4 x i32> <i32 10, i32 11, i32 12, i32 13>, ptr addrspace(5) %table, align 4
  %wrapping = or i32 %index, 1073741824
  %slot = getelementptr i32, ptr addrspace(5) %table, i32 %wrapping
  %element = load i32, ptr addrspace(5) %slot, align 4
  ret i32 %element
}
