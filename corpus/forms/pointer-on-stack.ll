; A pointer past the argument registers arrives as two stack dwords, each with the pointer's memory type.
; lanefuzz v1: --llc llc-22
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o -

define i32 @f(<32 x i32> %registers, ptr addrspace(1) align 4 %pointer) {
  %value = load i32, ptr addrspace(1) %pointer
  ret i32 %value
}
