; Shaders and `amdgpu_gfx` functions, each with a frame, under each system that can start them.
; lanefuzz v1: --llc llc-22
; lanefuzz v1: --llc llc-16
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 < %s
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 -O0 < %s
; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx900 < %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 < %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx906 < %s
declare void @llvm.amdgcn.kill(i1)
declare void @llvm.amdgcn.exp.f32(i32, i32, float, float, float, float, i1, i1)
declare hidden amdgpu_gfx i32 @elsewhere(i32)

define amdgpu_ps void @pixel(i32 inreg %table, float %x) {
  %slot = alloca float, addrspace(5)
  store volatile float %x, ptr addrspace(5) %slot
  %lives = fcmp ogt float %x, 1.0
  call void @llvm.amdgcn.kill(i1 %lives)
  %y = load volatile float, ptr addrspace(5) %slot
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %y, float %y, float 1.0, float 2.0, i1 true, i1 true)
  ret void
}

define amdgpu_cs float @compute(i32 inreg %table, float %x) {
  %slot = alloca float, addrspace(5)
  store volatile float %x, ptr addrspace(5) %slot
  %y = load volatile float, ptr addrspace(5) %slot
  ret float %y
}

define amdgpu_vs float @empty(float %x) {
  ret float %x
}

define amdgpu_gfx i32 @callable(i32 %x, i32 inreg %y) {
  %z = call amdgpu_gfx i32 @elsewhere(i32 %x)
  %sum = add i32 %z, %y
  ret i32 %sum
}
