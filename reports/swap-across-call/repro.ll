; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o -
define i32 @f(i32 %a, i32 %b, i32 %n) {
  %more = icmp ne i32 %n, 0
  br i1 %more, label %again, label %done
again:
  %m = add i32 %n, -1
  %r = call i32 @f(i32 %b, i32 %a, i32 %m)
  br label %done
done:
  %p = phi i32 [ %b, %again ], [ %a, %0 ]
  %w = call i32 @llvm.amdgcn.workgroup.id.x()
  %x = xor i32 %w, %p
  ret i32 %x
}
declare i32 @llvm.amdgcn.workgroup.id.x()
