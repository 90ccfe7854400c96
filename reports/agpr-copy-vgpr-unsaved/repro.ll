; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 -O2 %s -o -
define void @f() {
  %low = call <32 x i32> asm sideeffect "", "={v[0:31]}"()
  %high = call <8 x i32> asm sideeffect "", "={v[32:39]}"()
  %x = call i32 asm sideeffect "", "={a0}"()
  call void asm sideeffect "", "{a1}"(i32 %x)
  call void asm sideeffect "", "{v[0:31]}"(<32 x i32> %low)
  call void asm sideeffect "", "{v[32:39]}"(<8 x i32> %high)
  ret void
}
