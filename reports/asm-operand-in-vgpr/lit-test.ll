; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1010 -mattr=+wavefrontsize64 -verify-machineinstrs %s -filetype=obj -o %t
; XFAIL: *
; END.
;
; In LLVM 22.1.8: *** Bad machine code: illegal copy from vector register to SGPR ***
; - function:    case628_main
; - basic block: %bb.0 v73 (0x560e306449f8)
; - instruction: %1:sreg_32 = COPY killed %62:vgpr_32
; LLVM ERROR: Found 1 machine code errors.
; 1.	Running pass 'CallGraph Pass Manager' on module 'repro.ll'.
; 2.	Running pass 'Verify generated machine code' on function '@case628_main'
;
; The fix makes this pass.

define amdgpu_gfx { i32, i32 } @case628_main(<2 x bfloat> inreg %v33) {
v73:
  %array1 = alloca [1026 x i32], align 4, addrspace(5)
  %v38 = fadd <2 x bfloat> %v33, zeroinitializer
  %v39 = bitcast <2 x bfloat> %v38 to <2 x i16>
  %v40 = bitcast <2 x i16> %v39 to i32
  %v48 = getelementptr i8, ptr addrspace(5) %array1, i32 %v40
  %v49 = call ptr addrspace(5) asm "", "=s,0"(ptr addrspace(5) %v48)
  %v53 = load volatile <4 x i32>, ptr addrspace(5) %v49, align 4
  ret { i32, i32 } zeroinitializer
}
