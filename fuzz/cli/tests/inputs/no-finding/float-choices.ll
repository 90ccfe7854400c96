; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 < %s
declare float @llvm.sqrt.f32(float)

define float @root_or_nan(float %x) {
  %root = call float @llvm.sqrt.f32(float %x)
  %is_negative = fcmp ult float %x, -0.0
  %result = select i1 %is_negative, float 0x7FF8000000000000, float %root
  ret float %result
}

define amdgpu_ps float @twice_the_square(float %x) "denormal-fp-math-f32"="preserve-sign" {
  %square = fmul contract float %x, %x
  %twice = fadd nsz contract float %square, %square
  ret float %twice
}
