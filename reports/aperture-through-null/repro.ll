; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 %s -o -
define i32 @case2345_main(i8 zeroext %n.5) {
v163:
  %array1 = alloca [64 x i32], align 16, addrspace(5)
  %v109 = getelementptr i8, ptr addrspace(5) %array1, i32 zeroinitializer
  store volatile i8 %n.5, ptr addrspace(5) %v109, align 1
  %v110 = addrspacecast ptr addrspace(5) %array1 to ptr
  %v111 = getelementptr i8, ptr %v110, i64 -153113589
  %v113 = sub i64 0, -153113589
  %v114 = getelementptr i8, ptr %v111, i64 %v113
  %v117 = load volatile i32, ptr %v114, align 4
  ret i32 %v117
}
