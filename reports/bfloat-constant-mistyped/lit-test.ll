; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -O1 -global-isel -verify-machineinstrs %s -filetype=obj -o %t
; XFAIL: *
; END.
;
; In clang 23.1.3: *** Bad machine code: G_BUILD_VECTOR result element type must match source type ***
; - function:    case8622_main
; - basic block: %bb.1 v131 (0x562017f8db00)
; - instruction: %38:_(<2 x bf16>) = G_BUILD_VECTOR %17:_(i16), %17:_(i16)
; fatal error: error in backend: Found 1 machine code errors.
;
; The fix makes this pass.

define amdgpu_kernel void @case8622_main(ptr addrspace(1) align 16 %n.0) {
v131:
  %v70 = bitcast <4 x i16> <i16 16256, i16 16256, i16 16256, i16 16256> to <4 x bfloat>
  %v71 = call <4 x bfloat> @llvm.fma.v4bf16(<4 x bfloat> zeroinitializer, <4 x bfloat> zeroinitializer, <4 x bfloat> %v70)
  %v79 = bitcast <4 x bfloat> %v71 to <4 x i16>
  %v80 = bitcast <4 x i16> %v79 to i64
  %t150 = bitcast i64 %v80 to <2 x i32>
  %v90 = extractelement <2 x i32> %t150, i32 1
  store i32 %v90, ptr addrspace(1) %n.0, align 4
  ret void
}
declare <4 x bfloat> @llvm.fma.v4bf16(<4 x bfloat>, <4 x bfloat>, <4 x bfloat>)
