; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 -O2 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: f does not preserve callee-saved v40 in lane 0: it held 0x76280000 and now holds 0x2dffb95b
;   at `s_setpc_b64 s[30:31]` at 0x30 in f (workgroup 0,0,0, wave 0)
;   after `v_accvgpr_read_b32 v40, a0` at 0x10 in f
; guilty pass: postrapseudos
; in @f, v40 is wrong at this instruction:
;   S_SETPC_B64_return undef $sgpr30_sgpr31
;     lane 0: expected 0x76280000, got 0x2dffb95b
; `v_accvgpr_read_b32 v40, a0`, which the pass added, overwrites it
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: f:
; CHECK:         s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; CHECK:         v_accvgpr_read_b32 v40, a0
; CHECK-NEXT:    s_nop 1
; CHECK-NEXT:    v_accvgpr_write_b32 a1, v40
; CHECK:         s_setpc_b64 s[30:31]

define void @f() {
  %low = call <32 x i32> asm sideeffect "", "={v[0:31]}"()
  %high = call <8 x i32> asm sideeffect "", "={v[32:39]}"()
  %x = call i32 asm sideeffect "", "={a0}"()
  call void asm sideeffect "", "{a1}"(i32 %x)
  call void asm sideeffect "", "{v[0:31]}"(<32 x i32> %low)
  call void asm sideeffect "", "{v[32:39]}"(<8 x i32> %high)
  ret void
}
