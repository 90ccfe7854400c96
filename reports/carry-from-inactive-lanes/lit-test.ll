; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: v0 is wrong at the return (EXEC 0x1)
;   lane 0: expected 0x00000000, got 0x00000001
; guilty pass: instruction selection
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: case4099_main{{"?}}:
; CHECK:         s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; CHECK-NEXT:    s_mov_b32 s5, s2
; CHECK-NEXT:    s_mov_b32 s4, s1
; CHECK-NEXT:    s_cmp_eq_u32 s0, 0
; CHECK-NEXT:    s_cselect_b64 s[0:1], -1, 0
; CHECK-NEXT:    v_cmp_lt_i64_e64 s[4:5], s[4:5], 1
; CHECK-NEXT:    s_xor_b64 s[0:1], s[0:1], s[4:5]
; CHECK-NEXT:    s_addc_u32 s0, s3, 0
; CHECK-NEXT:    v_mov_b32_e32 v0, s0
; CHECK-NEXT:    s_setpc_b64 s[30:31]

define i32 @case4099_main(i32 inreg %n.2, i64 inreg %v149, i32 inreg %v17) {
v237:
  %v147 = icmp eq i32 %n.2, 0
  %v150 = icmp sge i64 0, %v149
  %v151 = xor i1 %v147, %v150
  %v186 = zext i1 %v151 to i32
  %v187 = add i32 %v17, %v186
  ret i32 %v187
}
