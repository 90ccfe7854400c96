; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1151 -global-isel -verify-machineinstrs %s -filetype=obj -o %t
; XFAIL: *
; END.
;
; In clang 23.1.3: *** Bad machine code: Copy Instruction is illegal with mismatching types ***
; - function:    case6031_main
; - basic block: %bb.1 v208 (0x55a67753abd0)
; - instruction: %32:_(i64) = COPY %31:_(f64)
; Def = i64, Src = f64
; fatal error: error in backend: Found 1 machine code errors.
;
; The fix makes this pass.

define { i32, i32, i32 } @case6031_main(<3 x half> %v154) {
v208:
  %v157 = bitcast <3 x half> %v154 to <3 x i16>
  %v158 = bitcast <3 x i16> %v157 to i48
  %v159 = zext i48 %v158 to i64
  %t234 = bitcast i64 %v159 to <2 x i32>
  %v171 = extractelement <2 x i32> %t234, i32 0
  %t240 = insertvalue { i32, i32, i32 } undef, i32 %v171, 0
  ret { i32, i32, i32 } %t240
}
