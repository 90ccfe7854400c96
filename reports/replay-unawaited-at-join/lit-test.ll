; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1250 -O0 %s -o - | FileCheck %s
; END.
;
; In clang 23.1.3: exec_lo is overwritten while an access that reads it may yet be repeated (only LLVM says so)
;   at `s_or_saveexec_b32 s4, -1` at 0xd4 in case2316_main (workgroup 0,0,0, wave 0)
;   after `scratch_store_b96 off, v[0:2], off offset:4 nv` at 0xc8 in case2316_main
; guilty pass: si-insert-waitcnts
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: case2316_main{{"?}}:
; CHECK:         scratch_store_b96 off, v[0:2], off offset:4 nv
; CHECK-NEXT:    .LBB0_2:
; CHECK-NEXT:    s_or_saveexec_b32 s4, -1

define amdgpu_cs void @case2316_main(ptr addrspace(1) inreg align 16 %n.0, <3 x i32> %t116, i1 %v51) {
v104:
  br i1 %v51, label %v114, label %v115
v114:
  br label %v115
v115:
  %v61 = phi <3 x i32> [ %t116, %v114 ], [ zeroinitializer, %v104 ]
  store <3 x i32> %v61, ptr addrspace(1) %n.0, align 4
  ret void
}
