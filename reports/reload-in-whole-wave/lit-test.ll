; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: f does not preserve the inactive lanes of v0 in lane 1: it held 0x8abc04d0 and now holds 0x????????
;   at `s_setpc_b64 s[30:31]` at 0x54 in f (workgroup 0,0,0, wave 0)
;   after `v_mov_b32_e32 v0, v8` at 0x3c in f
; guilty pass: greedy (VGPR)
; it reloads an ordinary VGPR where all lanes are on:
;   renamable $vgpr0 = SI_SPILL_V32_RESTORE %stack.0, $sgpr32, 0, implicit $exec :: (load (s32) from %stack.0, addrspace 5)
; it shows after prologepilog: in @f, v0 is wrong at this instruction:
;   SI_RETURN implicit $vgpr0
;     lane 1: expected 0x8abc04d0, got 0x????????
; it goes through `buffer_store_dword v0, off, s[0:3], s32`, which ran with those lanes off (EXEC 0x1)
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: f{{"?}}:
; CHECK:         buffer_store_dword v0, off, s[0:3], s32
; CHECK-NEXT:    s_or_saveexec_b32 s4, -1
; CHECK:         buffer_load_dword v0, off, s[0:3], s32
; CHECK-NEXT:    s_waitcnt vmcnt(0)
; CHECK-NEXT:    v_cndmask_b32_e64 v8, s5, v0, s4
; CHECK-NEXT:    s_mov_b32 exec_lo, s4
; CHECK-NEXT:    v_mov_b32_e32 v0, v8
; CHECK-NEXT:    s_xor_saveexec_b32 s4, -1
; CHECK-NEXT:    buffer_load_dword v8, off, s[0:3], s32 offset:4
; CHECK-NEXT:    s_mov_b32 exec_lo, s4
; CHECK-NEXT:    s_waitcnt vmcnt(0)
; CHECK-NEXT:    s_setpc_b64 s[30:31]

define i32 @f(i32 %x) "amdgpu-num-vgpr"="9" {
n.0:
  %y = call i32 asm sideeffect "", "=s,~{v[0:7]}"()
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 %y)
  %r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %all)
  ret i32 %r
}
declare i32 @llvm.amdgcn.set.inactive.i32(i32, i32)
declare i32 @llvm.amdgcn.strict.wwm.i32(i32)
