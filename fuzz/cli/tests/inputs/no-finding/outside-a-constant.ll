; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s
; The copy reads past the text, and llc fills in zeros.
@text = private unnamed_addr addrspace(4) constant [8 x i8] c"lanefuz\00"

declare void @llvm.memcpy.p1.p4.i64(ptr addrspace(1), ptr addrspace(4), i64, i1)

define amdgpu_kernel void @copy(ptr addrspace(1) %to) {
  call void @llvm.memcpy.p1.p4.i64(ptr addrspace(1) %to, ptr addrspace(4) @text, i64 16, i1 false)
  ret void
}

@nothing = addrspace(4) constant i32 undef

define amdgpu_kernel void @undefined_contents(ptr addrspace(1) %to) {
  %any = load i32, ptr addrspace(4) @nothing
  store i32 %any, ptr addrspace(1) %to
  ret void
}
