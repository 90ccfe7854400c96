; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel %s -o -
define i32 @f(i32 %x, i32 inreg %a, i32 inreg %b) {
entry:
  %c = icmp eq i32 %x, 0
  br i1 %c, label %then, label %join

then:
  call void asm sideeffect "", ""()
  br label %join

join:
  %r = phi i32 [ %a, %entry ], [ %b, %then ]
  ret i32 %r
}
