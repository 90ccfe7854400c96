; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 -mattr=+wavefrontsize64 -global-isel %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: global memory is wrong at the end (EXEC 0x1000000000000000)
;   at 0x100000000000: expected 0xd51f74a7, got 0xd51f778b
; guilty pass: instruction selection
; after it, @case3965_main extracts a field of 32 bits, which gives 0:
;   %34:vgpr_32 = V_BFE_U32_e64 %31, %33, %29, implicit $exec
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: case3965_main{{"?}}:
; CHECK:         v_lshrrev_b64 v[0:1], 20, v[0:1]
; CHECK-NEXT:    v_mov_b32_e32 v1, 0
; CHECK-NEXT:    v_bfe_u32 v0, v0, 0, 32
; CHECK-NEXT:    v_add3_u32 v0, v3, v0, v2
; CHECK-NEXT:    global_store_dword v1, v0, s[0:1]
; CHECK-NEXT:    s_endpgm

define amdgpu_cs void @case3965_main(ptr addrspace(1) inreg align 16 %n.0, i64 %v263, i32 %v359, i32 %v17) {
v362:
  %v264 = lshr i64 %v263, 8
  %v265 = trunc i64 %v264 to i44
  %v266 = and i44 5182385612876, 31
  %v267 = lshr i44 %v265, %v266
  %v273 = zext i44 %v267 to i64
  %t416 = bitcast i64 %v273 to <2 x i32>
  %v331 = extractelement <2 x i32> %t416, i32 0
  %v333 = add i32 %v17, %v331
  %v360 = add i32 %v359, %v333
  store i32 %v360, ptr addrspace(1) %n.0, align 4
  ret void
}
