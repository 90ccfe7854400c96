; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx9-generic -verify-machineinstrs %s -o -
define amdgpu_kernel void @case490_main(i32 %n.2, i1 %v109) {
v136:
  %array1 = alloca [4 x i32], align 64, addrspace(5)
  br label %v92
v92:
  br i1 %v109, label %v100, label %v93
v93:
  %v118 = getelementptr inbounds i8, ptr addrspace(5) %array1, i32 %n.2
  %v119 = load volatile i32, ptr addrspace(5) %v118, align 4
  br label %v92
v100:
  ret void
}
