; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx12-generic -O0 -verify-machineinstrs %s -filetype=obj -o %t
; XFAIL: *
; END.
;
; In clang 23.1.3: *** Bad machine code: Operand has incorrect register class. ***
; - function:    case4542_main
; - basic block: %bb.0 v165 (0x55df88b124e8)
; - instruction: $vgpr0 = V_MOV_B32_e32 killed $sgpr4_sgpr5, implicit $exec, implicit $exec
; *** Bad machine code: Illegal physical register for instruction ***
; - function:    case4542_main
; - basic block: %bb.0 v165 (0x55df88b124e8)
; - instruction: $vgpr0 = V_MOV_B32_e32 killed $sgpr4_sgpr5, implicit $exec, implicit $exec
; - operand 1:   killed $sgpr4_sgpr5
; $sgpr4_sgpr5 is not a VS_32 register.
; fatal error: error in backend: Found 2 machine code errors.
;
; The fix makes this pass.

define amdgpu_kernel void @case4542_main(<4 x half> %v96) {
v165:
  %array1 = alloca [994 x i32], align 4, addrspace(5)
  %v65 = getelementptr i8, ptr addrspace(5) %array1, i32 3960
  %v101 = fpext <4 x half> %v96 to <4 x float>
  %v104 = call <4 x float> @llvm.fma.v4f32(<4 x float> %v101, <4 x float> zeroinitializer, <4 x float> zeroinitializer)
  %v105 = fptrunc <4 x float> %v104 to <4 x half>
  %v106 = bitcast <4 x half> %v105 to <4 x i16>
  store volatile <4 x i16> %v106, ptr addrspace(5) %v65, align 2
  ret void
}
declare <4 x float> @llvm.fma.v4f32(<4 x float>, <4 x float>, <4 x float>)
