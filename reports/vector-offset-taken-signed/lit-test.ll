; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -global-isel %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: global memory is wrong at the end (EXEC 0x1)
;   at 0x100000000000: expected 0x82ccfaff, got 0xcd1a07cd
; guilty pass: instruction selection
; in @case2422_main, at this instruction:
;   %19:_(<3 x s32>) = G_LOAD %18 :: (load (<3 x s32>) from %ir.v32, align 4, addrspace 4)
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: case2422_main{{"?}}:
; CHECK:         s_wait_loadcnt_dscnt 0x0
; CHECK-NEXT:    s_wait_kmcnt 0x0
; CHECK-NEXT:    global_load_b96 v[0:2], v0, s[2:3]
; CHECK-NEXT:    v_mov_b32_e32 v3, 0
; CHECK-NEXT:    s_wait_loadcnt 0x0
; CHECK-NEXT:    global_store_b96 v3, v[0:2], s[0:1]
; CHECK-NEXT:    s_wait_xcnt 0x0
; CHECK-NEXT:    v_mov_b32_e32 v0, s16
; CHECK-NEXT:    s_set_pc_i64 s[30:31]

define i32 @case2422_main(ptr addrspace(1) inreg align 16 %n.0, ptr addrspace(4) inreg align 4 %n.1, i32 inreg %n.2, i32 %n.3) {
v108:
  %v31 = zext i32 %n.3 to i64
  %v32 = getelementptr i8, ptr addrspace(4) %n.1, i64 %v31
  %v35 = load <3 x i32>, ptr addrspace(4) %v32, align 4
  store <3 x i32> %v35, ptr addrspace(1) %n.0, align 4
  ret i32 %n.2
}
