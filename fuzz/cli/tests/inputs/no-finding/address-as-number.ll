; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s
; Inputs are steered to the address of the object, and to nothing that the program could know.
define amdgpu_kernel void @object(ptr addrspace(1) %out, i32 %x) {
  %slot = alloca i32, addrspace(5)
  store volatile i32 %x, ptr addrspace(5) %slot
  %address = ptrtoint ptr addrspace(5) %slot to i32
  %same = icmp eq i32 %x, %address
  %result = zext i1 %same to i32
  store i32 %result, ptr addrspace(1) %out
  ret void
}

declare i64 @llvm.amdgcn.s.getpc()

define i64 @code() {
  %pc = call i64 @llvm.amdgcn.s.getpc()
  ret i64 %pc
}
