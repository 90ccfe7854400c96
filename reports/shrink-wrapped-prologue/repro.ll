; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -enable-shrink-wrap %s -o -
define amdgpu_kernel void @f(i32 addrspace(1)* %out, i32 %x) {
entry:
  %slot = alloca i32, addrspace(5)
  call void asm sideeffect "", "~{s[8:15]},~{s[16:19]}"()
  %c = icmp eq i32 %x, 0
  br i1 %c, label %done, label %work

work:
  store volatile i32 %x, i32 addrspace(5)* %slot
  %r = load volatile i32, i32 addrspace(5)* %slot
  store i32 %r, i32 addrspace(1)* %out
  br label %done

done:
  ret void
}
