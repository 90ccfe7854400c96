; The fault shows only once the caller knows its callee, so blame needs the dumps of a whole run.
; lanefuzz v1: --llc llc-22 --target gfx1250 --function case5039_main --seed 7910955115356895738 --expect miscompile/prologepilog/address/address/vector-add -- -O2
define internal i32 @case5039_callee2(i32 %n.0, i1 %n.1) convergent noinline nounwind "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-lds-kernel-id" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" {
v60:
  ret i32 0
}
define { i32, <4 x i32>, i1 } @case5039_main(ptr addrspace(1) inreg align 16 %n.0, ptr addrspace(4) inreg align 4 %n.1, i32 inreg %n.2, i32 %n.3, i1 %n.4, i1 %n.5, i32 %n.6) convergent noinline nounwind "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-lds-kernel-id" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" {
v153:
  %array0 = alloca [4 x i32], align 16, addrspace(5)
  %array1 = alloca [514 x i32], align 16, addrspace(5)
  %t163 = call ccc i32 @"case5039_callee2"(i32 %n.6, i1 %n.4)
  %v72 = getelementptr inbounds i8, ptr addrspace(5) %array0, i32 8
  store volatile i32 0, ptr addrspace(5) %v72, align 4
  %v74 = getelementptr inbounds i8, ptr addrspace(5) %array0, i32 12
  store volatile i32 %n.2, ptr addrspace(5) %v74, align 4
  %v77 = getelementptr inbounds i8, ptr addrspace(5) %array1, i32 2040
  store volatile <4 x i32> zeroinitializer, ptr addrspace(5) %v77, align 4
  %v78 = getelementptr i8, ptr addrspace(5) %v77, i32 -2056
  %v79 = call ptr addrspace(5) asm "", "=v,0"(ptr addrspace(5) %v78)
  %v80 = sub i32 0, -2056
  %v81 = getelementptr i8, ptr addrspace(5) %v79, i32 %v80
  %v83 = load volatile <4 x i32>, ptr addrspace(5) %v81, align 4
  %v91 = load volatile <4 x i32>, ptr addrspace(5) %v77, align 4
  %v92 = load volatile <4 x i32>, ptr addrspace(5) %v81, align 4
  %v96 = add i32 %n.2, %n.3
  %v139 = extractelement <4 x i32> %v92, i32 3
  %v143 = add i32 %v96, %v139
  %t189 = insertvalue { i32, <4 x i32>, i1 } undef, i32 %v143, 0
  ret { i32, <4 x i32>, i1 } %t189
}
