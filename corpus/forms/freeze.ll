; lanefuzz v1: --llc llc-22 --target gfx900 -- -O2
; Well defined: a frozen value is some fixed value, so the branch and the masked index are legal.
define i32 @branch(i32 %a, i32 %b, ptr addrspace(1) %p) {
  %s = shl i32 %a, 32
  %f = freeze i32 %s
  %m = and i32 %f, 0
  %q = getelementptr i32, ptr addrspace(1) %p, i32 %m
  %v = load i32, ptr addrspace(1) %q
  ret i32 %v
}
define i32 @twice(i32 %a) {
  %f = freeze i32 poison
  %d = sub i32 %f, %f
  %r = add i32 %d, %a
  ret i32 %r
}
