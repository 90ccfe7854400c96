; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx904 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: v0 is wrong at the return (EXEC 0x1)
;   lane 0: expected 0x3bf1539a, got 0x????????
; guilty pass: prologepilog
; in @case1220_main, v0 is wrong at this instruction:
;   buffer_store_dword v0, off, s[0:3], s32
;     lane 0: expected 0x000026b0, got 0x00000000
; `v_mov_b32_e32 v0, 0` gave it, by a wrong frame address
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: case1220_main{{"?}}:
; CHECK:         v_mov_b32_e32 v0, 0
; CHECK-NEXT:    v_lshrrev_b32_e64 v1, 6, s32
; CHECK-NEXT:    buffer_store_dword v0, off, s[0:3], s32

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
