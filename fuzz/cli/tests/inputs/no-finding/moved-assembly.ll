; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s
; The compare depends on EXEC, and says nothing to keep it out of the branch.
declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @sunk(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %mask = call i64 asm "v_cmp_eq_u32_e64 $0, $1, $1", "=s,v"(i32 5)
  %is_third = icmp eq i32 %lane, 2
  br i1 %is_third, label %keep, label %end
keep:
  store i64 %mask, ptr addrspace(1) %out
  br label %end
end:
  ret void
}

define void @merged(i32 %x, i1 %skip) {
start:
  br i1 %skip, label %end, label %compute
compute:
  %sum = call i32 asm sideeffect "v_add_u32 $0, $1, $1", "=v,v"(i32 %x)
  br label %end
end:
  %either = phi i32 [ undef, %start ], [ %sum, %compute ]
  call void asm sideeffect "; use $0", "v"(i32 %either)
  ret void
}
