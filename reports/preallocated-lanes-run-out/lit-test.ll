; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 -amdgpu-prealloc-sgpr-spill-vgprs %s -filetype=obj -o %t
; XFAIL: *
; END.
;
; In LLVM 22.1.8: llc failed (signal: 11 (SIGSEGV))
; 1.	Running pass 'CallGraph Pass Manager' on module 's3/findings/crash_si-pre-allocate-wwm-registers_signal/repro.ll'.
; 2.	Running pass 'SI Pre-allocate WWM Registers' on function '@preserve_wwm_copy_dstreg'
;
; The fix makes this pass.

define void @preserve_wwm_copy_dstreg(i32 inreg %s12) #0 {
n.0:
  call void @foo()
  call void asm sideeffect "; use $0","${s12}"(i32 %s12)
  ret void
}
declare void @foo()
attributes #0 = { "amdgpu-num-vgpr"="42" "amdgpu-num-sgpr"="40"}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdgpu_code_object_version", i32 500}
