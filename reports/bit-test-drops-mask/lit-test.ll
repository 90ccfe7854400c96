; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -global-isel %s -o - | FileCheck %s
; END.
;
; In clang 23.1.3: global memory is wrong at the end
;   at 0x100000000000: expected 0x00000000, got 0x00000001
; guilty pass: instruction selection
; in @case8582_main, at this instruction:
;   %32:_(i1) = G_ICMP intpred(ne), %30, %31
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: case8582_main{{"?}}:
; CHECK:         s_cmp_lg_u32 s4, 0
; CHECK-NEXT:    s_waitcnt_depctr depctr_vm_vsrc(0)
; CHECK-NEXT:    s_cselect_b32 s2, exec_lo, 0
; CHECK-NEXT:    s_waitcnt vmcnt(0)
; CHECK-NEXT:    v_and_b32_e32 v0, 4, v0
; CHECK-NEXT:    v_cmp_ne_u32_e32 vcc_lo, 0, v0
; CHECK-NEXT:    v_mov_b32_e32 v0, 0
; CHECK-NEXT:    s_or_b32 s2, s2, vcc_lo

define amdgpu_kernel void @case8582_main(ptr addrspace(1) align 16 %n.0, ptr addrspace(4) align 4 %n.1, i32 %n.2) {
v108:
  %v3 = call i32 @llvm.amdgcn.workitem.id.x()
  %v35 = zext i32 %v3 to i64
  %v36 = getelementptr inbounds i8, ptr addrspace(4) %n.1, i64 %v35
  %v37 = load i32, ptr addrspace(4) %v36, align 4
  %v48 = and i32 %n.2, 1
  %v50 = icmp ne i32 %v48, 0
  %v52 = and i32 %v37, 4
  %v54 = icmp ne i32 %v52, 0
  %v55 = or i1 %v50, %v54
  %v98 = zext i1 %v55 to i32
  store i32 %v98, ptr addrspace(1) %n.0, align 4
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.x()
