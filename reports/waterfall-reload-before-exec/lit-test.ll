; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx906 -O0 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: global memory is wrong at the end
;   at 0x100000000000: expected 0xa22ac01a, got 0xb372970d
; guilty pass: regallocfast (VGPR)
; in @k, v1 is wrong at this instruction:
;   v_add_u32_e64 v1, v1, s6
;     lane 0: expected 0xa22abfda, got 0x00000001
; it goes through `$vgpr1 = SI_SPILL_V32_RESTORE %stack.11, $sgpr32, 0, implicit $exec`, which ran with those lanes off (EXEC 0x0)
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: k{{"?}}:
; CHECK:         s_cselect_b32 s6, s6, s7
; CHECK:         s_mov_b32 s7, s8
; CHECK-NEXT:    s_load_dword s6, s[6:7], 0x0
; CHECK-NEXT:    s_waitcnt vmcnt(0) lgkmcnt(0)
; CHECK-NEXT:    v_add_u32_e64 v1, v1, s6

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %b, i1 %c) {
n.0:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %d = insertelement <4 x i32> <i32 0, i32 1, i32 4096, i32 159744>, i32 %id, i32 0
  %x = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %d, i32 0, i32 0, i32 0)
  %s = select i1 %c, i32 %a, i32 %b
  %r = add i32 %x, %s
  store i32 %r, ptr addrspace(1) %out
  ret void
}
declare i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32>, i32, i32, i32)
declare i32 @llvm.amdgcn.workitem.id.x()
