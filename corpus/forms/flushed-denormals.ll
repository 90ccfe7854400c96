; lanefuzz v1: --llc llc-22 --target gfx942 -- -O2
; What -fgpu-flush-denormals-to-zero gives. The descriptor flushes, so the reference must too.
define amdgpu_kernel void @k(ptr addrspace(1) %p, float %y) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %q = getelementptr float, ptr addrspace(1) %p, i32 %i
  %x = load float, ptr addrspace(1) %q
  %r = fmul float %x, %y
  store float %r, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @no_ieee(ptr addrspace(1) %p, float %y) "amdgpu-ieee"="false" "amdgpu-dx10-clamp"="false" {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %q = getelementptr float, ptr addrspace(1) %p, i32 %i
  %x = load float, ptr addrspace(1) %q
  %r = call nsz float @llvm.minnum.f32(float %x, float %y)
  store float %r, ptr addrspace(1) %q
  ret void
}
