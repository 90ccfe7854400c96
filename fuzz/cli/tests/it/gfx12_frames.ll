; Whole-wave functions, callee-saved VGPRs that make a block, and a shader and a chain function with dynamic VGPRs.
@h = addrspace(1) global i32 3
define amdgpu_gfx_whole_wave i32 @plain(i1 %active, i32 %a) {
  %x = select i1 %active, i32 %a, i32 5
  %c = icmp ugt i32 %x, 4
  %y = call i32 @llvm.amdgcn.ballot.i32(i1 %c)
  %z = add i32 %y, %x
  ret i32 %z
}

define amdgpu_gfx_whole_wave i32 @tail(i1 %active, i32 %a) {
  %x = select i1 %active, i32 %a, i32 5
  %r = tail call amdgpu_gfx i32 @leaf(i32 %x)
  ret i32 %r
}

define amdgpu_gfx_whole_wave i32 @calls(i1 %active, i32 %a) {
  %x = select i1 %active, i32 %a, i32 5
  %r = call amdgpu_gfx i32 @leaf(i32 %x)
  %s = add i32 %r, %x
  ret i32 %s
}

define amdgpu_gfx i32 @leaf(i32 %a) {
  call void asm sideeffect "", "~{v40},~{v41},~{v56}"()
  %r = mul i32 %a, 3
  ret i32 %r
}

define amdgpu_gfx i32 @caller(i32 %a) {
  %r = call i32(ptr, ...) @llvm.amdgcn.call.whole.wave(ptr @plain, i32 %a)
  %q = load i32, ptr addrspace(1) @h
  %s = add i32 %r, %q
  ret i32 %s
}

define amdgpu_cs void @cs(i32 %a, ptr addrspace(1) %out) "amdgpu-dynamic-vgpr-block-size"="16" {
  %p = alloca i32, addrspace(5)
  store volatile i32 %a, ptr addrspace(5) %p
  %r = call amdgpu_gfx i32 @leaf(i32 %a)
  %v = load volatile i32, ptr addrspace(5) %p
  %s = add i32 %r, %v
  store i32 %s, ptr addrspace(1) %out
  ret void
}

declare amdgpu_cs_chain void @next(i32 inreg, i32)
declare amdgpu_cs_chain void @retry(i32 inreg, i32)
define amdgpu_cs_chain void @chain(i32 inreg %s, i32 %v) "amdgpu-dynamic-vgpr-block-size"="16" {
  call void(ptr, i32, i32, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr @next, i32 -1, i32 inreg %s, i32 %v, i32 1, i32 inreg 64, i32 inreg -1, ptr @retry)
  unreachable
}
