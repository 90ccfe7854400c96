; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 -O0 %s -o -
define amdgpu_gfx i32 @case2504_main(<4 x i32> inreg %v16) "amdgpu-num-sgpr"="36" "stackrealign" {
v126:
  %array0 = alloca [1026 x i32], align 4, addrspace(5)
  store volatile <4 x i32> %v16, ptr addrspace(5) %array0, align 4
  ret i32 0
}
