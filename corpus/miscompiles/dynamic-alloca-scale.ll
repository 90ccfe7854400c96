; The pointer of a dynamic alloca stays scaled by the wave size, so p[1] and p[x] differ for x = 1. The result is 6,
; not 5.
; lanefuzz v1: --llc llc-22 --target gfx900 --expect miscompile/instruction-selection/stray-access -- -O2
define i32 @f(i32 %x) {
entry:
  %c = icmp ne i32 %x, 0
  br i1 %c, label %dyn, label %out
dyn:
  %p = alloca i32, i32 4, align 4, addrspace(5)
  %q = getelementptr i32, i32 addrspace(5)* %p, i32 1
  store volatile i32 5, i32 addrspace(5)* %q
  %e = getelementptr i32, i32 addrspace(5)* %p, i32 %x
  store volatile i32 6, i32 addrspace(5)* %e
  %v = load volatile i32, i32 addrspace(5)* %q
  br label %out
out:
  %r = phi i32 [ %v, %dyn ], [ 0, %entry ]
  ret i32 %r
}
