; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1250 -sgpr-regalloc=basic -stress-regalloc=48 %s -o -
define amdgpu_gfx i32 @case2132_callee0(i32 %n.0, ptr addrspace(5) align 4 %n.1, i32 %n.2) {
v43:
  %v6 = icmp ne i32 %n.2, 0
  br i1 %v6, label %v48, label %v49
v48:
  %t50 = call amdgpu_gfx i32 @"case2132_callee0"(i32 %n.0, ptr addrspace(5) %n.1, i32 %n.2)
  br label %v49
v49:
  ret i32 0
}
define hidden amdgpu_gfx i32 @case2132_callee1(i32 %n.0, i32 %n.1, ptr addrspace(5) align 4 %n.2) {
v40:
  %v11 = alloca i8, i32 16, align 4, addrspace(5)
  %t47 = call amdgpu_gfx i32 @"case2132_callee0"(i32 %n.1, ptr addrspace(5) %v11, i32 %n.0)
  ret i32 0
}
define amdgpu_gfx_whole_wave i32 @case2132_main(i1 %n.0, ptr addrspace(1) inreg align 16 %n.1, ptr addrspace(4) inreg align 4 %n.2, i32 inreg %n.3, i64 %t203) {
v187:
  %array0 = alloca [2050 x i32], align 4, addrspace(5)
  %v16 = load <8 x i32>, ptr addrspace(4) %n.2, align 4
  %v124 = icmp ugt i64 %t203, 4294967295
  %v135 = select i1 false, ptr @"case2132_callee1", ptr @"case2132_callee1"
  %t210 = call amdgpu_gfx i32 %v135(i32 0, i32 %n.3, ptr addrspace(5) %array0) "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-lds-kernel-id" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z"
  store <8 x i32> %v16, ptr addrspace(1) %n.1, align 4
  %v173 = zext i1 %v124 to i32
  %v174 = xor i32 %n.3, %v173
  ret i32 %v174
}
