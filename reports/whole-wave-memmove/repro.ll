; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1250 %s -o -
define amdgpu_gfx_whole_wave i32 @case10909_main(i1 %n.0, i32 inreg %n.3) {
v55:
  %array0 = alloca [15 x i32], align 64, addrspace(5)
  %v16 = getelementptr i8, ptr addrspace(5) %array0, i32 44
  call void @llvm.memmove.p5i8.p5i8.i32(ptr addrspace(5) %v16, ptr addrspace(5) %v16, i32 7, i1 false)
  ret i32 %n.3
}
declare void @llvm.memmove.p5i8.p5i8.i32(ptr addrspace(5), ptr addrspace(5), i32, i1)
