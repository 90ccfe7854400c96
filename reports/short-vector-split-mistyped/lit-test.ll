; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx11-generic -global-isel -verify-machineinstrs %s -filetype=obj -o %t
; XFAIL: *
; END.
;
; In clang 23.1.3: *** Bad machine code: G_UNMERGE_VALUES source operand does not match vector destination operands ***
; - function:    case5385_main
; - basic block: %bb.1 v357 (0x562fadb7f1c0)
; - instruction: %42:sgpr(<2 x s16>), %43:sgpr(<2 x s16>) = G_UNMERGE_VALUES %36:sgpr(i64)
; fatal error: error in backend: Found 1 machine code errors.
;
; The fix makes this pass.

@"case5385_main.lds" = internal addrspace(3) global [1024 x <2 x i32>] undef, align 8
define amdgpu_kernel void @case5385_main(i48 %v184) {
v357:
  %v185 = bitcast i48 %v184 to <3 x i16>
  %v186 = shufflevector <3 x i16> zeroinitializer, <3 x i16> %v185, <3 x i32> <i32 5, i32 5, i32 0>
  %v187 = bitcast <3 x i16> %v186 to i48
  %v188 = sext i48 %v187 to i64
  %v212 = getelementptr [1024 x <2 x i32>], ptr addrspace(3) @"case5385_main.lds", i32 0, i32 0
  %v213 = bitcast i64 %v188 to <2 x i32>
  store volatile <2 x i32> %v213, ptr addrspace(3) %v212
  ret void
}
