; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 %s -o -
define void @f(<8 x i32> %high, i32 inreg %x) {
n.0:
  %low = call <32 x i32> asm sideeffect "", "={v[0:31]}"()
  call void asm sideeffect "", "{a1}"(i32 %x)
  call void asm sideeffect "", "{v[0:31]}"(<32 x i32> %low)
  call void asm sideeffect "", "{v[32:39]}"(<8 x i32> %high)
  ret void
}
