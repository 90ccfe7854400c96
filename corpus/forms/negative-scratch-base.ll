; An index that counts down leaves a negative VGPR beside a positive offset. That shows only in the lowered frame, and is
; the fault of selection.
; lanefuzz v1: --llc llc-19 --target gfx1100 --expect miscompile/instruction-selection/negative-base -- -O2
define amdgpu_kernel void @f(i32 %back) {
  %words = alloca [24 x i32], addrspace(5)
  %index = sub nsw i32 23, %back
  %word = getelementptr inbounds [24 x i32], ptr addrspace(5) %words, i32 0, i32 %index
  %unused = load volatile i32, ptr addrspace(5) %word
  ret void
}
