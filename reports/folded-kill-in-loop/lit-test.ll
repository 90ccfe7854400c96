; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx9-generic -verify-machineinstrs %s -filetype=obj -o %t
; XFAIL: *
; END.
;
; In LLVM 22.1.8: *** Bad machine code: Virtual register killed in block, but needed live out. ***
; - function:    case490_main
; - basic block: %bb.2 v93 (0x5635bdacf338)
; Virtual register %29 is used after the block.
; LLVM ERROR: Found 1 machine code errors.
; 1.	Running pass 'CallGraph Pass Manager' on module 'new2.verifier_si-fold-operands_virtual-register-killed-in-block-but-needed-live/repro.ll'.
; 2.	Running pass 'Verify generated machine code' on function '@case490_main'
;
; The fix makes this pass.

define amdgpu_kernel void @case490_main(i32 %n.2, i1 %v109) {
v136:
  %array1 = alloca [4 x i32], align 64, addrspace(5)
  br label %v92
v92:
  br i1 %v109, label %v100, label %v93
v93:
  %v118 = getelementptr inbounds i8, ptr addrspace(5) %array1, i32 %n.2
  %v119 = load volatile i32, ptr addrspace(5) %v118, align 4
  br label %v92
v100:
  ret void
}
