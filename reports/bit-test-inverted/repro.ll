; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o -
define i32 @f(i32 inreg %bits, <2 x i32> inreg %old, i32 %value) {
entry:
  %bit = and i32 %bits, 1
  %chosen = extractelement <2 x i32> %old, i32 %bit
  %skips = icmp slt i32 %chosen, 0
  br i1 %skips, label %out, label %insert
insert:
  %index = and i32 %bits, 1
  %new = insertelement <2 x i32> %old, i32 %value, i32 %index
  %low = extractelement <2 x i32> %new, i32 0
  %high = extractelement <2 x i32> %new, i32 1
  %sum = add i32 %low, %high
  br label %out
out:
  %result = phi i32 [ %sum, %insert ], [ 0, %entry ]
  ret i32 %result
}
