; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %s -o - | FileCheck %s
; END.
;
; In clang 23.1.3: v0 is wrong at the return (EXEC 0x1)
;   lane 0: expected 0xe453f921, got 0x????????
; guilty pass: prolog-epilog
; in @f, at this instruction:
;   scratch_load_dword v0, v1, off
; this spill or reload lies outside the frame
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: f{{"?}}:
; CHECK:         s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; CHECK-NEXT:    s_xor_saveexec_b64 s[4:5], -1
; CHECK-NEXT:    s_add_i32 s6, s32, 0x1028
; CHECK-NEXT:    scratch_store_dword off, v2, s6
; CHECK-NEXT:    s_mov_b64 exec, s[4:5]
; CHECK-NEXT:    v_writelane_b32 v2, s34, 0
; CHECK-NEXT:    v_writelane_b32 v2, s35, 1
; CHECK:         v_readlane_b32 s34, v2, 0
; CHECK-NEXT:    s_xor_saveexec_b64 s[0:1], -1
; CHECK-NEXT:    s_add_i32 s2, s32, 0x1028
; CHECK-NEXT:    scratch_load_dword v2, off, s2
; CHECK-NEXT:    s_mov_b64 exec, s[0:1]
; CHECK-NEXT:    s_waitcnt vmcnt(0)
; CHECK-NEXT:    s_setpc_b64 s[30:31]

define i32 @f(i32 %value, <16 x i32> inreg %s8) {
n.0:
  %big = alloca [4096 x i8], addrspace(5)
  %small = alloca [8 x i32], addrspace(5)
  call void asm sideeffect "", "v"(ptr addrspace(5) %big)
  %last = getelementptr inbounds i8, ptr addrspace(5) %small, i32 28
  %hidden = call ptr addrspace(5) asm "", "=v,0"(ptr addrspace(5) %small)
  %word = getelementptr inbounds i8, ptr addrspace(5) %hidden, i32 28
  store volatile i32 %value, ptr addrspace(5) %word
  %s0 = call <16 x i32> asm sideeffect "", "={s[0:15]}"()
  %s1 = call <8 x i32> asm sideeffect "", "={s[16:23]}"()
  %s2 = call <4 x i32> asm sideeffect "", "={s[24:27]}"()
  %s3 = call <4 x i32> asm sideeffect "", "={s[28:31]}"()
  %s4 = call <2 x i32> asm sideeffect "", "={s[34:35]}"()
  %s5 = call <16 x i32> asm sideeffect "", "={s[36:51]}"()
  %s6 = call <16 x i32> asm sideeffect "", "={s[52:67]}"()
  %s7 = call <16 x i32> asm sideeffect "", "={s[68:83]}"()
  %s10 = call <2 x i32> asm sideeffect "", "={vcc}"()
  %read = load volatile i32, ptr addrspace(5) %last
  call void asm sideeffect "", "{s[0:15]}"(<16 x i32> %s0)
  call void asm sideeffect "", "{s[16:23]}"(<8 x i32> %s1)
  call void asm sideeffect "", "{s[24:27]}"(<4 x i32> %s2)
  call void asm sideeffect "", "{s[28:31]}"(<4 x i32> %s3)
  call void asm sideeffect "", "{s[34:35]}"(<2 x i32> %s4)
  call void asm sideeffect "", "{s[36:51]}"(<16 x i32> %s5)
  call void asm sideeffect "", "{s[52:67]}"(<16 x i32> %s6)
  call void asm sideeffect "", "{s[68:83]}"(<16 x i32> %s7)
  call void asm sideeffect "", "{s[84:99]}"(<16 x i32> %s8)
  call void asm sideeffect "", "{vcc}"(<2 x i32> %s10)
  ret i32 %read
}
