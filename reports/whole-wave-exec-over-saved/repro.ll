; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1200 %s -o -
define amdgpu_gfx i32 @case2250_callee1(i32 %n.0, i32 inreg %n.1, i8 zeroext %n.2, i32 %n.3, i32 %n.4, ptr addrspace(1) align 4 %n.5) {
v27:
  %v9 = icmp ne i32 %n.4, 0
  br i1 %v9, label %v28, label %v29
v28:
  %t30 = call amdgpu_gfx i32 @"case2250_callee1"(i32 %n.1, i32 inreg %n.1, i8 zeroext %n.2, i32 %n.3, i32 %n.4, ptr addrspace(1) %n.5)
  br label %v29
v29:
  ret i32 0
}
define amdgpu_gfx_whole_wave i32 @case2250_main(i1 %n.0, ptr addrspace(1) inreg align 16 %n.1, i32 inreg %n.3) {
v99:
  %t105 = call amdgpu_gfx i32 @"case2250_callee1"(i32 0, i32 inreg %n.3, i8 zeroext 0, i32 %n.3, i32 0, ptr addrspace(1) %n.1)
  store <4 x i32> zeroinitializer, ptr addrspace(1) %n.1, align 4
  ret i32 0
}
