; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: the wave's part of a scratch address is 0x80007c01 from the wave's scratch, which is no dword of every lane
;   at `buffer_store_dword v0, off, s[32:35], s33` at 0x20 in f (workgroup 0,0,0, wave 0)
; guilty pass: prologepilog
; the frame register is a part of the scratch descriptor:
;   BUFFER_STORE_DWORD_OFFSET killed $vgpr0, $sgpr32_sgpr33_sgpr34_sgpr35, $sgpr33, 0, 0, 0, implicit $exec :: (store (s32) into %stack.0, addrspace 5)
; it shows after prologepilog: in @f, at this instruction:
;   buffer_store_dword v0, off, s[32:35], s33
; this spill or reload lies outside the frame
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: f{{"?}}:
; CHECK:         s_mov_b64 s[32:33], s[0:1]
; CHECK:         s_add_u32 s32, s32, s17
; CHECK-NEXT:    s_addc_u32 s33, s33, 0
; CHECK-NEXT:    s_load_dwordx2 s[0:1], s[8:9], 0x0
; CHECK-NEXT:    buffer_store_dword v0, off, s[32:35], s33

define amdgpu_kernel void @f(ptr addrspace(1) %out) "amdgpu-num-sgpr"="40" "amdgpu-num-vgpr"="4" "frame-pointer"="all" {
n.0:
  %x = call i32 asm sideeffect "", "=v"()
  call void asm sideeffect "", "~{v[0:3]},~{s[16:31]}"()
  store i32 %x, ptr addrspace(1) %out
  ret void
}
