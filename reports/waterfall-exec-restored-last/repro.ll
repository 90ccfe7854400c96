; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -global-isel %s -o -
define i32 @case2798_main(i32 %n.3, i32 %v6, i64 %v55, i64 %v37, i64 %v57) "amdgpu-num-vgpr"="8" {
v105:
  %v38 = insertelement <2 x i64> <i64 0, i64 3531226367360241664>, i64 %v37, i32 0
  %v39 = bitcast <2 x i64> %v38 to <4 x i32>
  %v50 = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %v39, i32 0, i32 0, i32 0)
  %v58 = insertelement <2 x i64> <i64 0, i64 3531226367360241664>, i64 %v57, i32 0
  %v59 = bitcast <2 x i64> %v58 to <4 x i32>
  %v71 = call <2 x i32> @llvm.amdgcn.raw.buffer.load.v2i32(<4 x i32> %v59, i32 %v6, i32 0, i32 0)
  %v72 = bitcast <2 x i32> %v71 to i64
  %t106 = bitcast i64 %v72 to <2 x i32>
  %v95 = extractelement <2 x i32> %t106, i32 0
  %v97 = add i32 %v50, %v95
  ret i32 %v97
}
declare <2 x i32> @llvm.amdgcn.raw.buffer.load.v2i32(<4 x i32>, i32, i32, i32)
declare i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32>, i32, i32, i32)
