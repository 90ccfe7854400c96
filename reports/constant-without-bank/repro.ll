; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -global-isel -verify-machineinstrs %s -o -
define i32 @case2860_main(ptr addrspace(1) inreg align 16 %n.0, i32 inreg %n.2, i32 %v6) {
v98:
  %t99 = insertelement <3 x i32> undef, i32 %v6, i32 0
  %t102 = insertelement <3 x i32> undef, i32 %n.2, i32 0
  %v13 = xor <3 x i32> %t99, %t102
  store <3 x i32> %v13, ptr addrspace(1) %n.0, align 4
  ret i32 %n.2
}
