; A long branch is built in s[30:31], the return address, so the function never returns. Reported as llvm/llvm-
; project#224205.
; lanefuzz v1: --llc llc-22 --target gfx900 --expect miscompile/branch-relaxation/sgpr/branch -- -O2 -amdgpu-s-branch-bits=4
; lanefuzz v1: --llc llc-16 --target gfx900 -- -O2 -amdgpu-s-branch-bits=4
define i32 @f(i32 %x) {
entry:
  call void asm sideeffect "", "~{s[4:7]},~{s[8:15]},~{s[16:23]},~{s[24:27]},~{s[28:29]}"()
  %u = call i32 @llvm.amdgcn.readfirstlane(i32 %x)
  %c = icmp eq i32 %u, 7
  br i1 %c, label %out, label %pad
pad:
  call void asm sideeffect "s_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0", ""()
  br label %out
out:
  %r = add i32 %x, 5
  ret i32 %r
}
declare i32 @llvm.amdgcn.readfirstlane(i32)
