; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s
declare i64 @llvm.amdgcn.dispatch.id()

define amdgpu_kernel void @uses_it_anyway(ptr addrspace(1) %out) "amdgpu-no-dispatch-id" {
  %id = call i64 @llvm.amdgcn.dispatch.id()
  store i64 %id, ptr addrspace(1) %out
  ret void
}
