; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: v0 is wrong at the return (EXEC 0x2)
;   lane 1: expected 0x??????f3, got 0x8368d121
; guilty pass: instruction selection
; after it, @case2345_main loads from an offset with no base:
;   %10:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM killed %9, 0, 0 :: (dereferenceable invariant load (s32) from constant-pool + 192, addrspace 4)
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: case2345_main{{"?}}:
; CHECK:         s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; CHECK-NEXT:    s_mov_b64 s[4:5], 0xc0
; CHECK-NEXT:    s_load_dword s4, s[4:5], 0x0
; CHECK-NEXT:    buffer_store_byte v0, off, s[0:3], s32
; CHECK-NEXT:    s_waitcnt vmcnt(0)
; CHECK-NEXT:    v_lshrrev_b32_e64 v0, 6, s32
; CHECK-NEXT:    s_waitcnt lgkmcnt(0)
; CHECK-NEXT:    v_mov_b32_e32 v1, s4
; CHECK-NEXT:    flat_load_dword v0, v[0:1] glc
; CHECK-NEXT:    s_waitcnt vmcnt(0) lgkmcnt(0)
; CHECK-NEXT:    s_setpc_b64 s[30:31]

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
