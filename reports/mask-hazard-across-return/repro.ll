; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -mattr=+wavefrontsize64 %s -o -
define internal { i32, i32 } @case1019_callee0(i32 %n.0, i32 %n.1, i32 %n.2, i32 %n.3, ptr addrspace(5) align 4 %n.4) {
v28:
  %v10 = select i1 false, i32 50, i32 65
  %v11 = icmp ule i32 %v10, %n.1
  %v15 = trunc i32 -17 to i16
  %v16 = select i1 %v11, i16 0, i16 %v15
  %v18 = zext i16 %v16 to i32
  %t35 = insertvalue { i32, i32 } undef, i32 %v18, 0
  ret { i32, i32 } %t35
}
define i32 @case1019_main(i32 inreg %n.2, i64 %v103, i32 %v7) {
v217:
  %array0 = alloca [4 x i32], align 4, addrspace(5)
  %t228 = call ccc { i32, i32 } @"case1019_callee0"(i32 %n.2, i32 %v7, i32 %n.2, i32 %n.2, ptr addrspace(5) %array0)
  %v102 = icmp ne i32 %v7, 0
  %v104 = select i1 %v102, i64 %v103, i64 0
  %t254 = bitcast i64 %v104 to <2 x i32>
  %v190 = extractelement <2 x i32> %t254, i32 1
  ret i32 %v190
}
