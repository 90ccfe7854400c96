; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 %s -o -
define amdgpu_kernel void @case5705_main(ptr addrspace(1) align 16 %n.0, <2 x bfloat> %v15) {
v95:
  %array0 = alloca [4 x i32], align 4, addrspace(5)
  %v17 = bitcast <2 x i16> <i16 16128, i16 16128> to <2 x bfloat>
  %v18 = fadd <2 x bfloat> %v15, %v17
  %v20 = bitcast <2 x bfloat> %v18 to <2 x i16>
  %v21 = bitcast <2 x i16> %v20 to i32
  %t103 = insertelement <4 x i32> zeroinitializer, i32 %v21, i32 1
  store volatile <4 x i32> %t103, ptr addrspace(5) %array0, align 4
  %v86 = load volatile <4 x i32>, ptr addrspace(5) %array0, align 4
  store <4 x i32> %v86, ptr addrspace(1) %n.0, align 4
  ret void
}
