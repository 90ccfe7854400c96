; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx906 -O0 %s -o -
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %b, i1 %c) {
n.0:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %d = insertelement <4 x i32> <i32 0, i32 1, i32 4096, i32 159744>, i32 %id, i32 0
  %x = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %d, i32 0, i32 0, i32 0)
  %s = select i1 %c, i32 %a, i32 %b
  %r = add i32 %x, %s
  store i32 %r, ptr addrspace(1) %out
  ret void
}
declare i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32>, i32, i32, i32)
declare i32 @llvm.amdgcn.workitem.id.x()
