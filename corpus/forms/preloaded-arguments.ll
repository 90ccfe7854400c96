; lanefuzz v1: --llc llc-22 --target gfx942 -- -O3
; Triton marks every kernel argument inreg, which on gfx942 and gfx950 preloads it into SGPRs.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) inreg %out, i32 inreg %n) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %out, i16 0, i64 2147483646, i32 159744)
  %at = shl i32 %id, 2
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %n, ptr addrspace(8) %from, i32 %at, i32 0, i32 0)
  ret void
}
