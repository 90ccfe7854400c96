; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %s -o -
define i32 @f(i32 %value, <16 x i32> inreg %s8) {
n.0:
  %big = alloca [4096 x i8], addrspace(5)
  %small = alloca [8 x i32], addrspace(5)
  call void asm sideeffect "", "v"(ptr addrspace(5) %big)
  %last = getelementptr inbounds i8, ptr addrspace(5) %small, i32 28
  %hidden = call ptr addrspace(5) asm "", "=v,0"(ptr addrspace(5) %small)
  %word = getelementptr inbounds i8, ptr addrspace(5) %hidden, i32 28
  store volatile i32 %value, ptr addrspace(5) %word
  %s0 = call <16 x i32> asm sideeffect "", "={s[0:15]}"()
  %s1 = call <8 x i32> asm sideeffect "", "={s[16:23]}"()
  %s2 = call <4 x i32> asm sideeffect "", "={s[24:27]}"()
  %s3 = call <4 x i32> asm sideeffect "", "={s[28:31]}"()
  %s4 = call <2 x i32> asm sideeffect "", "={s[34:35]}"()
  %s5 = call <16 x i32> asm sideeffect "", "={s[36:51]}"()
  %s6 = call <16 x i32> asm sideeffect "", "={s[52:67]}"()
  %s7 = call <16 x i32> asm sideeffect "", "={s[68:83]}"()
  %s10 = call <2 x i32> asm sideeffect "", "={vcc}"()
  %read = load volatile i32, ptr addrspace(5) %last
  call void asm sideeffect "", "{s[0:15]}"(<16 x i32> %s0)
  call void asm sideeffect "", "{s[16:23]}"(<8 x i32> %s1)
  call void asm sideeffect "", "{s[24:27]}"(<4 x i32> %s2)
  call void asm sideeffect "", "{s[28:31]}"(<4 x i32> %s3)
  call void asm sideeffect "", "{s[34:35]}"(<2 x i32> %s4)
  call void asm sideeffect "", "{s[36:51]}"(<16 x i32> %s5)
  call void asm sideeffect "", "{s[52:67]}"(<16 x i32> %s6)
  call void asm sideeffect "", "{s[68:83]}"(<16 x i32> %s7)
  call void asm sideeffect "", "{s[84:99]}"(<16 x i32> %s8)
  call void asm sideeffect "", "{vcc}"(<2 x i32> %s10)
  ret i32 %read
}
