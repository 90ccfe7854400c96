; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 -amdgpu-prealloc-sgpr-spill-vgprs %s -filetype=obj -o %t
; XFAIL: *
; END.
;
; In LLVM 22.1.8: llc failed (signal: 11 (SIGSEGV))
; 1.	Running pass 'CallGraph Pass Manager' on module 'repro.ll'.
; 2.	Running pass 'SI Pre-allocate WWM Registers' on function '@f'
;
; The fix makes this pass.

declare void @g()

define void @f(i32 inreg %kept) "amdgpu-num-sgpr"="40" "amdgpu-num-vgpr"="42" {
  call void @g()
  call void asm sideeffect "", "s"(i32 %kept)
  ret void
}
