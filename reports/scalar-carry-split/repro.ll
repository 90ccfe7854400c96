; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o -
define i32 @case620_main(i32 %n.4) {
v51:
  %array0 = alloca [4 x i32], align 4, addrspace(5)
  %array1 = alloca [4 x i32], align 64, addrspace(5)
  %v27 = addrspacecast ptr addrspace(5) %array1 to ptr
  %v28 = getelementptr i8, ptr %v27, i64 -12
  %v29 = call ptr asm "", "=v,0"(ptr %v28)
  %v32 = getelementptr inbounds i8, ptr %v29, i64 12
  store volatile i32 %n.4, ptr %v32, align 4
  %v44 = load volatile <4 x i32>, ptr addrspace(5) %array0, align 4
  ret i32 0
}
