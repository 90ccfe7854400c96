; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1250 %s -filetype=obj -o %t
; XFAIL: *
; END.
;
; In clang 23.1.3: clang failed (signal: 11 (SIGSEGV))
; 1.	Code generation
; 2.	Running pass 'CallGraph Pass Manager' on module 'R/new2.crash_callgraph-pass-manager_signal/repro.ll'.
;
; The fix makes this pass.

define amdgpu_gfx_whole_wave i32 @case2272_main(i1 %n.0) {
v60:
  br label %v64
v64:
  br label %v64
}
