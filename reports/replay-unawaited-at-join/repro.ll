; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1250 -O0 %s -o -
define amdgpu_cs void @case2316_main(ptr addrspace(1) inreg align 16 %n.0, <3 x i32> %t116, i1 %v51) {
v104:
  br i1 %v51, label %v114, label %v115
v114:
  br label %v115
v115:
  %v61 = phi <3 x i32> [ %t116, %v114 ], [ zeroinitializer, %v104 ]
  store <3 x i32> %v61, ptr addrspace(1) %n.0, align 4
  ret void
}
