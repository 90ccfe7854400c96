; lanefuzz v1: --llc llc-22 --target gfx900 -- -O2
; Each function is right only on inputs that keep what its IR promises.
declare void @llvm.assume(i1)
define i32 @range_metadata(ptr addrspace(1) %p) {
  %v = load i32, ptr addrspace(1) %p, !range !0
  %r = and i32 %v, 255
  ret i32 %r
}
define i32 @assume(i32 %a, i32 %b) {
  %c = icmp ult i32 %a, 256
  call void @llvm.assume(i1 %c)
  %r = udiv i32 %a, 7
  ret i32 %r
}
define i1 @nofpclass(float nofpclass(nan) %a) {
  %r = fcmp uno float %a, 0.0
  ret i1 %r
}
define i32 @nonnull(ptr addrspace(5) nonnull %p) {
  %q = addrspacecast ptr addrspace(5) %p to ptr
  %i = ptrtoint ptr %q to i64
  %h = lshr i64 %i, 32
  %t = trunc i64 %h to i32
  ret i32 %t
}
declare range(i32 0, 256) i32 @small()
define i32 @range_return() {
  %v = call range(i32 0, 256) i32 @small()
  %r = and i32 %v, 255
  ret i32 %r
}
declare zeroext i8 @byte()
define i32 @zext_return() {
  %v = call zeroext i8 @byte()
  %r = zext i8 %v to i32
  ret i32 %r
}
define i32 @unreachable(i32 %a) {
  %c = icmp ult i32 %a, 256
  br i1 %c, label %y, label %n
y:
  %r = and i32 %a, 255
  ret i32 %r
n:
  unreachable
}
define i32 @invariant_noalias(ptr addrspace(1) noalias %p, ptr addrspace(1) noalias %q) {
  store i32 1, ptr addrspace(1) %p
  store i32 2, ptr addrspace(1) %q
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}
define float @select_nnan(i1 %c, float %a, float %b) {
  %k = fcmp olt float %a, %b
  %r = select nnan nsz i1 %k, float %a, float %b
  ret float %r
}
define i32 @gep_inbounds(ptr addrspace(1) %p, i64 %i) {
  %q = getelementptr inbounds nuw i8, ptr addrspace(1) %p, i64 %i
  %c = icmp uge ptr addrspace(1) %q, %p
  %r = zext i1 %c to i32
  ret i32 %r
}
define amdgpu_kernel void @reqd(ptr addrspace(1) %p) !reqd_work_group_size !1 {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %a = mul i32 %y, 4
  %b = add i32 %a, %x
  %q = getelementptr i32, ptr addrspace(1) %p, i32 %b
  store i32 %b, ptr addrspace(1) %q
  ret void
}
!0 = !{i32 0, i32 256}
!1 = !{i32 4, i32 2, i32 1}
