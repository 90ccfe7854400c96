; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s
; Version 4 has no dynamic stack, so llc guesses at a size.
define void @descend(i32 %depth) noinline {
  %room = alloca [1024 x i32], addrspace(5)
  store volatile i32 %depth, ptr addrspace(5) %room
  %is_last = icmp eq i32 %depth, 0
  br i1 %is_last, label %end, label %deeper
deeper:
  %next = sub i32 %depth, 1
  call void @descend(i32 %next)
  store volatile i32 %depth, ptr addrspace(5) %room
  br label %end
end:
  ret void
}

define amdgpu_kernel void @start(ptr addrspace(1) %out) {
  call void @descend(i32 8)
  store i32 1, ptr addrspace(1) %out
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdgpu_code_object_version", i32 400}
