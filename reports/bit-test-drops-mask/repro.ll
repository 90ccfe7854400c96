; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -global-isel %s -o -
define amdgpu_kernel void @case8582_main(ptr addrspace(1) align 16 %n.0, ptr addrspace(4) align 4 %n.1, i32 %n.2) {
v108:
  %v3 = call i32 @llvm.amdgcn.workitem.id.x()
  %v35 = zext i32 %v3 to i64
  %v36 = getelementptr inbounds i8, ptr addrspace(4) %n.1, i64 %v35
  %v37 = load i32, ptr addrspace(4) %v36, align 4
  %v48 = and i32 %n.2, 1
  %v50 = icmp ne i32 %v48, 0
  %v52 = and i32 %v37, 4
  %v54 = icmp ne i32 %v52, 0
  %v55 = or i1 %v50, %v54
  %v98 = zext i1 %v55 to i32
  store i32 %v98, ptr addrspace(1) %n.0, align 4
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.x()
