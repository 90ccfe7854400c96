; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -global-isel %s -o -
define i32 @case2422_main(ptr addrspace(1) inreg align 16 %n.0, ptr addrspace(4) inreg align 4 %n.1, i32 inreg %n.2, i32 %n.3) {
v108:
  %v31 = zext i32 %n.3 to i64
  %v32 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v31
  %v35 = load <3 x i32>, ptr addrspace(4) %v32, align 4
  store <3 x i32> %v35, ptr addrspace(1) %n.0, align 4
  ret i32 %n.2
}
