; A long branch overwrites s34. The branches that relaxation has inverted are not to blame.
; lanefuzz v1: --llc llc-22 --target gfx1011-w64 --function case4892_main --seed 18060932266890487732 --expect miscompile/branch-relaxation/sgpr/branch -- -stress-regalloc=24 -amdgpu-s-branch-bits=5
define i32 @case4892_main(ptr addrspace(1) inreg align 16 %n.0, ptr addrspace(4) inreg align 4 %n.1, i32 inreg %n.2, i32 %n.3, i1 inreg %v110) {
v220:
  %v9 = inttoptr i64 0 to ptr addrspace(1)
  %v56 = and i32 %n.2, 3
  switch i32 %v56, label %v58 [ i32 0, label %v59 i32 1, label %v60 i32 2, label %v61 ]
v59:
  br label %v57
v60:
  store <3 x i32> zeroinitializer, ptr addrspace(1) %v9, align 4
  br label %v57
v61:
  br label %v57
v58:
  br i1 %v110, label %v112, label %v113
v112:
  call void asm sideeffect "", ""()
  br label %v120
v113:
  call void asm sideeffect "", "~{s4},~{s5},~{s6},~{s7},~{s8},~{s9},~{s10},~{s11},~{s12},~{s13},~{s14},~{s15},~{s16},~{s17},~{s18},~{s19},~{s20},~{s21},~{s22},~{s23},~{s24},~{s25},~{s26},~{s27}"()
  br label %v120
v120:
  br label %v57
v57:
  ret i32 %n.2
}
