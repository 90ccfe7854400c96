; lanefuzz v1: --llc llc-22 --target gfx1201 -- -O3
; Triton asks for the wave's number in its workgroup on gfx12, where it comes in ttmp8.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %wave = call i32 @llvm.amdgcn.wave.id()
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %wave
  store i32 7, ptr addrspace(1) %p
  ret void
}
