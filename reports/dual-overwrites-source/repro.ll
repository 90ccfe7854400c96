; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 %s -o -
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"
define protected amdgpu_kernel void @k(ptr addrspace(1) noalias noundef readonly captures(none) %n.0, ptr addrspace(1) noalias noundef captures(none) %n.1, i64 %n.59) #0 {
n.2:
  %n.3 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %n.4 = shl nuw nsw i32 %n.3, 4
  %n.5 = zext nneg i32 %n.4 to i64
  %n.6 = getelementptr inbounds nuw i32, ptr addrspace(1) %n.1, i64 %n.5
  %n.9 = getelementptr inbounds nuw i8, ptr addrspace(1) %n.6, i64 8
  %n.17 = getelementptr inbounds nuw i8, ptr addrspace(1) %n.6, i64 40
  %n.18 = getelementptr inbounds nuw i8, ptr addrspace(1) %n.6, i64 44
  %n.19 = load i32, ptr addrspace(1) %n.6, align 4
  br label %n.31
n.31:
  %n.32 = phi i32 [ 0, %n.2 ], [ %n.162, %n.31 ]
  %n.33 = phi i32 [ %n.19, %n.2 ], [ %n.74, %n.31 ]
  %n.35 = phi i32 [ 0, %n.2 ], [ %n.89, %n.31 ]
  %n.44 = phi i32 [ 0, %n.2 ], [ %n.161, %n.31 ]
  %n.46 = add nuw nsw i32 %n.32, %n.3
  %n.47 = zext nneg i32 %n.46 to i64
  %n.48 = getelementptr inbounds nuw i32, ptr addrspace(1) %n.0, i64 %n.47
  %n.49 = load i32, ptr addrspace(1) %n.48, align 4
  %n.50 = getelementptr inbounds nuw i8, ptr addrspace(1) %n.48, i64 4
  %n.51 = load i32, ptr addrspace(1) %n.50, align 4
  %n.53 = load i32, ptr addrspace(1) %n.48, align 4
  %n.60 = shl nuw i64 %n.59, 32
  %n.61 = zext i32 %n.53 to i64
  %n.62 = or disjoint i64 %n.60, %n.61
  %n.71 = udiv i32 %n.49, %n.51
  %n.74 = add i32 %n.33, %n.71
  %n.80 = and i32 %n.51, -2
  %n.83 = sdiv i32 %n.49, %n.80
  %n.86 = icmp slt i32 %n.83, 0
  %n.87 = select i1 %n.86, i32 -7, i32 0
  %n.89 = add i32 %n.87, %n.35
  %n.153 = udiv i64 %n.62, 10
  %n.155 = mul i32 %n.44, 33
  %n.158 = trunc nuw nsw i64 %n.153 to i32
  %n.161 = add i32 %n.158, %n.155
  %n.162 = add nuw nsw i32 %n.32, 1
  %n.163 = icmp eq i32 %n.162, 4
  br i1 %n.163, label %n.164, label %n.31
n.164:
  store i32 %n.74, ptr addrspace(1) %n.6, align 4
  store i32 %n.89, ptr addrspace(1) %n.9, align 4
  store i32 0, ptr addrspace(1) %n.17, align 4
  store i32 %n.161, ptr addrspace(1) %n.18, align 4
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!llvm.module.flags = !{!0, !1, !2}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"wchar_size", i32 4}
!2 = !{i32 8, !"PIC Level", i32 2}
