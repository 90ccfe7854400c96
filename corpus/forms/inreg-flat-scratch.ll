; With flat scratch, inreg arguments start at s0, although llc still lists a scratch descriptor there.
; If they were placed anywhere else, the zeroext argument would get a value with high bits set.
; lanefuzz v1: --llc llc-22
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o -

define i32 @f(ptr addrspace(1) inreg %unused, i32 %x, i8 zeroext %byte) {
  %wide = zext i8 %byte to i32
  %sum = add i32 %wide, %x
  ret i32 %sum
}

; The same goes for the registers of the inputs that a function declines.
define i32 @g(<4 x i32> inreg %unused, i32 inreg %n, i32 %x, i8 zeroext %byte) "amdgpu-no-dispatch-ptr" {
  %wide = zext i8 %byte to i32
  %sum = add i32 %wide, %n
  ret i32 %sum
}
