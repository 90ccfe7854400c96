; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1150 -enable-ipra=0 -amdgpu-s-branch-bits=5 %s -o -
define i32 @case5570_callee0(i32 %n.0) {
v57:
  ret i32 0
}
define i32 @case5570_main(i1 inreg %v135, i1 %v51) {
v265:
  br i1 %v51, label %v53, label %v54
v53:
  br i1 false, label %v61, label %v54
v54:
  br i1 %v135, label %v61, label %v53
v61:
  %t325 = tail call ccc i32 @"case5570_callee0"(i32 0)
  ret i32 %t325
}
