; Six MFMA accumulators of sixteen registers each stay live across a loop, under a budget that cannot hold them.
; lanefuzz v1: --llc llc-22 --target gfx942 --inputs 4 -- -O2
; lanefuzz v1: --llc llc-22 --target gfx950 --inputs 4 -- -O2
define amdgpu_kernel void @tiles(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) #0 {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr [128 x float], ptr addrspace(1) %in, i32 %id
  %from0 = getelementptr <16 x float>, ptr addrspace(1) %row, i32 0
  %start0 = load <16 x float>, ptr addrspace(1) %from0
  %from1 = getelementptr <16 x float>, ptr addrspace(1) %row, i32 1
  %start1 = load <16 x float>, ptr addrspace(1) %from1
  %from2 = getelementptr <16 x float>, ptr addrspace(1) %row, i32 2
  %start2 = load <16 x float>, ptr addrspace(1) %from2
  %from3 = getelementptr <16 x float>, ptr addrspace(1) %row, i32 3
  %start3 = load <16 x float>, ptr addrspace(1) %from3
  %from4 = getelementptr <16 x float>, ptr addrspace(1) %row, i32 4
  %start4 = load <16 x float>, ptr addrspace(1) %from4
  %from5 = getelementptr <16 x float>, ptr addrspace(1) %row, i32 5
  %start5 = load <16 x float>, ptr addrspace(1) %from5
  br label %loop
loop:
  %step = phi i32 [ 0, %entry ], [ %next, %loop ]
  %tile0 = phi <16 x float> [ %start0, %entry ], [ %sum0, %loop ]
  %tile1 = phi <16 x float> [ %start1, %entry ], [ %sum1, %loop ]
  %tile2 = phi <16 x float> [ %start2, %entry ], [ %sum2, %loop ]
  %tile3 = phi <16 x float> [ %start3, %entry ], [ %sum3, %loop ]
  %tile4 = phi <16 x float> [ %start4, %entry ], [ %sum4, %loop ]
  %tile5 = phi <16 x float> [ %start5, %entry ], [ %sum5, %loop ]
  %at = getelementptr float, ptr addrspace(1) %row, i32 %step
  %factor = load volatile float, ptr addrspace(1) %at
  %sum0 = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32(float %factor, float 1.0, <16 x float> %tile0, i32 0, i32 0, i32 0)
  %sum1 = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32(float %factor, float 2.0, <16 x float> %tile1, i32 0, i32 0, i32 0)
  %sum2 = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32(float %factor, float 3.0, <16 x float> %tile2, i32 0, i32 0, i32 0)
  %sum3 = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32(float %factor, float 4.0, <16 x float> %tile3, i32 0, i32 0, i32 0)
  %sum4 = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32(float %factor, float 5.0, <16 x float> %tile4, i32 0, i32 0, i32 0)
  %sum5 = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32(float %factor, float 6.0, <16 x float> %tile5, i32 0, i32 0, i32 0)
  %next = add i32 %step, 1
  %more = icmp ult i32 %next, 40
  br i1 %more, label %loop, label %exit
exit:
  %result = getelementptr [128 x float], ptr addrspace(1) %out, i32 %id
  %to0 = getelementptr <16 x float>, ptr addrspace(1) %result, i32 0
  store <16 x float> %sum0, ptr addrspace(1) %to0
  %to1 = getelementptr <16 x float>, ptr addrspace(1) %result, i32 1
  store <16 x float> %sum1, ptr addrspace(1) %to1
  %to2 = getelementptr <16 x float>, ptr addrspace(1) %result, i32 2
  store <16 x float> %sum2, ptr addrspace(1) %to2
  %to3 = getelementptr <16 x float>, ptr addrspace(1) %result, i32 3
  store <16 x float> %sum3, ptr addrspace(1) %to3
  %to4 = getelementptr <16 x float>, ptr addrspace(1) %result, i32 4
  store <16 x float> %sum4, ptr addrspace(1) %to4
  %to5 = getelementptr <16 x float>, ptr addrspace(1) %result, i32 5
  store <16 x float> %sum5, ptr addrspace(1) %to5
  ret void
}

attributes #0 = { "amdgpu-num-vgpr"="40" "amdgpu-agpr-alloc"="40" "amdgpu-flat-work-group-size"="64,64" }
