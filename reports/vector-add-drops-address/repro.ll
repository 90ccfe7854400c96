; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx904 %s -o -
define i32 @case1220_main(i32 inreg %n.2) {
v199:
  %array0 = alloca [4 x i32], align 4, addrspace(5)
  %array1 = alloca [4 x i32], align 4, addrspace(5)
  %v45 = getelementptr inbounds i8, ptr addrspace(5) %array1, i32 4
  store volatile i32 %n.2, ptr addrspace(5) %v45, align 4
  %v52 = getelementptr i8, ptr addrspace(5) %array1, i32 -16
  store volatile ptr addrspace(5) %v52, ptr addrspace(5) %array0, align 4
  %v54 = load volatile ptr addrspace(5), ptr addrspace(5) %array0, align 4
  %v55 = getelementptr i8, ptr addrspace(5) %v54, i32 16
  %v56 = load volatile <4 x i32>, ptr addrspace(5) %v55, align 4
  %v141 = extractelement <4 x i32> %v56, i32 1
  ret i32 %v141
}
