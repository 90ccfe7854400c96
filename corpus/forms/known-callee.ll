; A caller keeps values across a call in registers that its callee is known to leave alone. llc stopped at an earlier
; pass does not know that, and so prints MIR with other registers, in which the long branch is right.
; lanefuzz v1: --llc llc-22 --target gfx900 -- -O2
; lanefuzz v1: --llc llc-19 --target gfx1100 -- -O2
; lanefuzz v1: --llc llc-22 --target gfx900 --expect miscompile/branch-relaxation -- -O2 -amdgpu-s-branch-bits=4
define i32 @g(i32 %x) noinline {
  ret i32 %x
}

define i32 @f(i32 %x) {
entry:
  %a = call <16 x i32> asm sideeffect "", "=s"()
  %b = call <8 x i32> asm sideeffect "", "=s"()
  %d = call <4 x i32> asm sideeffect "", "=s"()
  %y = call i32 @g(i32 %x)
  %u = call i32 @llvm.amdgcn.readfirstlane(i32 %y)
  %c = icmp eq i32 %u, 7
  br i1 %c, label %out, label %pad
pad:
  call void asm sideeffect "s_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0", ""()
  br label %out
out:
  call void asm sideeffect "", "s,s,s"(<16 x i32> %a, <8 x i32> %b, <4 x i32> %d)
  ret i32 %x
}

declare i32 @llvm.amdgcn.readfirstlane(i32)
