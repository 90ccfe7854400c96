; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx9-generic -verify-machineinstrs %s -filetype=obj -o %t
; XFAIL: *
; END.
;
; In LLVM 22.1.8: *** Bad machine code: Illegal virtual register for instruction ***
; - function:    case3361_main
; - basic block: %bb.0 v53 (0x562bdf77d958)
; - instruction: %9:vgpr_32 = BUFFER_LOAD_DWORD_OFFEN %10:vgpr_32, killed %8:sgpr_128, %3:vgpr_32, 0, 0, 0, implicit $exec :: (dereferenceable load (s32), align 1, addrspace 8)
; - operand 3:   %3:vgpr_32
; Expected a SReg_32 register, but got a VGPR_32 register
; LLVM ERROR: Found 1 machine code errors.
; 1.	Running pass 'CallGraph Pass Manager' on module 'new2.verifier_instruction-selection_illegal-virtual-register-for-instruction/repro.ll'.
; 2.	Running pass 'Verify generated machine code' on function '@case3361_main'
;
; The fix makes this pass.

define amdgpu_cs void @case3361_main(ptr addrspace(1) inreg align 16 %n.0, i32 inreg %n.2, i32 %v37) {
v53:
  %v44 = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> zeroinitializer, i32 %n.2, i32 %v37, i32 0)
  store i32 %v44, ptr addrspace(1) %n.0, align 4
  ret void
}
declare i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32>, i32, i32, i32)
