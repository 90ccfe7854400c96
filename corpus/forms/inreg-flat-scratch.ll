; With flat scratch, inreg arguments start at s0, although llc still lists a scratch descriptor there.
; If they were placed anywhere else, the zeroext argument would get a value with high bits set.
; lanefuzz v1: --llc llc-22
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o -

define i32 @f(ptr addrspace(1) inreg %unused, i32 %x, i8 zeroext %byte) {
  %wide = zext i8 %byte to i32
  %sum = add i32 %wide, %x
  ret i32 %sum
}
