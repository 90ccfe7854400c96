; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s
; Each kernel has only its own variable, so what lies past it is not the other's.
@small = addrspace(3) global i32 poison, align 8
@large = addrspace(3) global [256 x i32] poison

define amdgpu_kernel void @too_wide(ptr addrspace(1) %out, i64 %x) {
  store volatile i64 %x, ptr addrspace(3) @small
  store i64 %x, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @any_index(ptr addrspace(1) %out, i32 %i) {
  %element = getelementptr i32, ptr addrspace(3) @large, i32 %i
  store volatile i32 1, ptr addrspace(3) %element
  store i32 %i, ptr addrspace(1) %out
  ret void
}
