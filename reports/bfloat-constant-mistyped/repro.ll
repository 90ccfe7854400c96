; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -O1 -global-isel -verify-machineinstrs %s -o -
define amdgpu_kernel void @case8622_main(ptr addrspace(1) align 16 %n.0) {
v131:
  %v70 = bitcast <4 x i16> <i16 16256, i16 16256, i16 16256, i16 16256> to <4 x bfloat>
  %v71 = call <4 x bfloat> @llvm.fma.v4bf16(<4 x bfloat> zeroinitializer, <4 x bfloat> zeroinitializer, <4 x bfloat> %v70)
  %v79 = bitcast <4 x bfloat> %v71 to <4 x i16>
  %v80 = bitcast <4 x i16> %v79 to i64
  %t150 = bitcast i64 %v80 to <2 x i32>
  %v90 = extractelement <2 x i32> %t150, i32 1
  store i32 %v90, ptr addrspace(1) %n.0, align 4
  ret void
}
declare <4 x bfloat> @llvm.fma.v4bf16(<4 x bfloat>, <4 x bfloat>, <4 x bfloat>)
