; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx9-generic -verify-machineinstrs %s -o -
define amdgpu_cs void @case3361_main(ptr addrspace(1) inreg align 16 %n.0, i32 inreg %n.2, i32 %v37) {
v53:
  %v44 = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> zeroinitializer, i32 %n.2, i32 %v37, i32 0)
  store i32 %v44, ptr addrspace(1) %n.0, align 4
  ret void
}
declare i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32>, i32, i32, i32)
