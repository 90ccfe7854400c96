; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O2 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: f does not preserve the inactive lanes of v0 in lane 2: it held 0xab605f8e and now holds 0x????????
;   at `s_setpc_b64 s[30:31]` at 0x58 in f (workgroup 0,0,0, wave 0)
;   after `v_mov_b32_e32 v0, v8` at 0x40 in f
; guilty pass: prologepilog
; in @f, v0 is wrong at this instruction:
;   SI_RETURN implicit $vgpr0
;     lane 2: expected 0xab605f8e, got 0x????????
; it goes through `buffer_store_dword v0, off, s[0:3], s32`, which ran with those lanes off (EXEC 0xf493c4fb)
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: f:
; CHECK:         s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; CHECK-NEXT:    s_xor_saveexec_b32 s4, -1
; CHECK-NEXT:    buffer_store_dword v8, off, s[0:3], s32 offset:4
; CHECK-NEXT:    s_mov_b32 exec_lo, s4
; CHECK-NEXT:    buffer_store_dword v0, off, s[0:3], s32
; CHECK-NEXT:    s_or_saveexec_b32 s4, -1
; CHECK:         buffer_load_dword v0, off, s[0:3], s32
; CHECK-NEXT:    s_waitcnt vmcnt(0)
; CHECK-NEXT:    v_cndmask_b32_e64 v8, s5, v0, s4
; CHECK-NEXT:    v_add_nc_u32_e32 v8, 5, v8
; CHECK-NEXT:    s_mov_b32 exec_lo, s4
; CHECK-NEXT:    v_mov_b32_e32 v0, v8
; CHECK-NEXT:    s_xor_saveexec_b32 s4, -1
; CHECK-NEXT:    buffer_load_dword v8, off, s[0:3], s32 offset:4
; CHECK-NEXT:    s_mov_b32 exec_lo, s4
; CHECK-NEXT:    s_waitcnt vmcnt(0)
; CHECK-NEXT:    s_setpc_b64 s[30:31]

define i32 @f(i32 %x) "amdgpu-num-vgpr"="9" {
  %y = call i32 asm sideeffect "", "=s,~{v[0:7]}"()
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 %y)
  %sum = add i32 %all, 5
  %r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %sum)
  ret i32 %r
}

declare i32 @llvm.amdgcn.set.inactive.i32(i32, i32)
declare i32 @llvm.amdgcn.strict.wwm.i32(i32)
