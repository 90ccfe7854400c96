; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -enable-shrink-wrap %s -o -
define amdgpu_kernel void @f(i32 %x, i1 %c) {
entry:
  %slot = alloca i32, addrspace(5)
  call void asm sideeffect "", "~{s[16:19]}"()
  br i1 %c, label %done, label %work
work:
  store volatile i32 %x, ptr addrspace(5) %slot
  br label %done
done:
  ret void
}
