; lanefuzz v1: --llc llc-22 --target gfx900 -- -O2
; llc may merge two calls of a function with no side effects, and drop one whose result is unused.
declare i32 @pure(i32) memory(none) nounwind willreturn
define i32 @twice(i32 %x) {
  %a = call i32 @pure(i32 %x)
  %b = call i32 @pure(i32 %x)
  %r = sub i32 %a, %b
  ret i32 %r
}
define i32 @unused(i32 %x) {
  %a = call i32 @pure(i32 %x)
  ret i32 %x
}
declare void @llvm.assume(i1)
define i32 @assume(i32 %a, i32 %b) {
  %c = icmp ult i32 %a, 256
  call void @llvm.assume(i1 %c)
  %d = icmp ult i32 %b, 256
  call void @llvm.assume(i1 %d)
  %r = mul i32 %a, %b
  %k = select i1 %c, i32 %r, i32 7
  ret i32 %k
}
define i64 @align_metadata(ptr addrspace(1) %p) {
  %v = load ptr addrspace(1), ptr addrspace(1) %p, !align !0, !noundef !{}
  %i = ptrtoint ptr addrspace(1) %v to i64
  %r = and i64 %i, 15
  ret i64 %r
}
!0 = !{i64 16}
