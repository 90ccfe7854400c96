; lanefuzz v1: --llc llc-22 --target gfx942 -- -O3
; LDS whose size is given at launch: all of Triton's, and HIP's `extern __shared__`.
target triple = "amdgcn-amd-amdhsa"

@shared = external addrspace(3) global [0 x i32], align 16

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  store volatile i32 %id, ptr addrspace(3) %slot
  %x = load volatile i32, ptr addrspace(3) %slot
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %x, ptr addrspace(1) %p
  ret void
}
