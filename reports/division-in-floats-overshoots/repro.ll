; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1011 -mattr=+wavefrontsize64 -O0 %s -o -
define i32 @case1628_main(i8 addrspace(1)* inreg align 16 %n.0, i8 addrspace(4)* inreg align 4 %n.1, i32 inreg %n.2, i32 %n.3, i32 %n.4) {
v56:
  %v35 = trunc i32 %n.4 to i24
  %v42 = zext i24 %v35 to i32
  %v43 = trunc i32 %n.3 to i24
  %v44 = zext i24 %v43 to i32
  %v47 = udiv i32 %v42, %v44
  ret i32 %v47
}
