; The epilogue leaves a dynamic alloca on the stack: s32 differs on return. Reported as llvm/llvm-project#124007.
; lanefuzz v1: --llc llc-19 --target gfx900 --expect miscompile/prologepilog/stack-pointer/alloca -- -O2
; lanefuzz v1: --llc llc-22 --target gfx900 -- -O2
define i32 @f(i32 %x) {
entry:
  %c = icmp ne i32 %x, 0
  br i1 %c, label %dyn, label %out
dyn:
  %p = alloca i32, i32 4, align 4, addrspace(5)
  store volatile i32 %x, i32 addrspace(5)* %p
  %v = load volatile i32, i32 addrspace(5)* %p
  br label %out
out:
  %r = phi i32 [ %v, %dyn ], [ 0, %entry ]
  ret i32 %r
}
