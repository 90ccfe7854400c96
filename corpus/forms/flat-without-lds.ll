; lanefuzz v1: --llc llc-22 --target gfx942 -- -O2 -mattr=+tgsplit
; Correct code. In tgsplit mode a flat access cannot reach LDS, so llc waits on vmcnt alone.
define i32 @f(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  ret i32 %w
}
