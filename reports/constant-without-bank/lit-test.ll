; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -global-isel -verify-machineinstrs %s -filetype=obj -o %t
; XFAIL: *
; END.
;
; In clang 23.1.3: *** Bad machine code: Generic virtual register must have a bank in a RegBankSelected function ***
; - function:    case2860_main
; - basic block: %bb.1 v98 (0x55d69958afa0)
; - instruction: %42:_(i32) = G_CONSTANT i32 0
; - operand 0:   %42:_
; *** Bad machine code: Generic virtual register must have a bank in a RegBankSelected function ***
; - function:    case2860_main
; - basic block: %bb.1 v98 (0x55d69958afa0)
; - instruction: %38:vgpr(i32) = COPY %42:_(i32)
; - operand 1:   %42:_
; fatal error: error in backend: Found 2 machine code errors.
;
; The fix makes this pass.

define i32 @case2860_main(ptr addrspace(1) inreg align 16 %n.0, i32 inreg %n.2, i32 %v6) {
v98:
  %t99 = insertelement <3 x i32> undef, i32 %v6, i32 0
  %t102 = insertelement <3 x i32> undef, i32 %n.2, i32 0
  %v13 = xor <3 x i32> %t99, %t102
  store <3 x i32> %v13, ptr addrspace(1) %n.0, align 4
  ret i32 %n.2
}
