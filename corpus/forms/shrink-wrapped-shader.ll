; The reference cannot run the set-up of a shader's scratch, so the code without the flag is what shows the cause.
; lanefuzz v1: --llc llc-22 --target gfx1030-w64 --function case6491_main --seed 8931043341310641675 --expect miscompile/shrink-wrap/moved-prologue -- -mtriple=amdgcn-amd-amdpal -enable-shrink-wrap
define amdgpu_cs void @case6491_main(ptr addrspace(1) inreg align 16 %n.0, ptr addrspace(4) inreg align 4 %n.1, i32 inreg %n.2, i64 %v10, i1 inreg %v85) {
v161:
  %array0 = alloca [4 x i32], align 16, addrspace(5)
  %v11 = getelementptr inbounds i8, ptr addrspace(1) %n.0, i64 %v10
  br i1 %v85, label %v174, label %v176
v174:
  store <3 x i32> zeroinitializer, ptr addrspace(1) %v11, align 4
  br label %v175
v176:
  br label %v175
v175:
  %v106 = phi i32 [ %n.2, %v174 ], [ 0, %v176 ]
  %v110 = getelementptr inbounds i8, ptr addrspace(5) %array0, i32 4
  store volatile i32 %v106, ptr addrspace(5) %v110, align 4
  store <4 x i32> zeroinitializer, ptr addrspace(1) %v11, align 4
  ret void
}
