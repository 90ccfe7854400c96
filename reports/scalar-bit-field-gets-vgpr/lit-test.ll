; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -global-isel %s -filetype=obj -o %t
; XFAIL: *
; END.
;
; In LLVM 22.1.8: llc failed (signal: 6 (SIGABRT))
; error: <unknown>:0:0: in function f void (ptr addrspace(1), i32): illegal VGPR to SGPR copy
; error: Illegal instruction detected: Operand has incorrect register class.
; renamable $vgpr1 = S_BFE_I32 killed renamable $sgpr2, 131101, implicit-def dead $scc
; LLVM ERROR: Unsupported instruction : <MCInst 4213 <MCOperand Reg:326> <MCOperand Reg:487>>
; 1.	Running pass 'CallGraph Pass Manager' on module 'reports/scalar-bit-field-gets-vgpr/repro.ll'.
; 2.	Running pass 'AMDGPU Assembly Printer' on function '@f'
;
; The fix makes this pass.

define amdgpu_kernel void @f(ptr addrspace(1) %out, i32 %x) {
  %shifted = shl i32 %x, 1
  %value = ashr i32 %shifted, 30
  %index = and i32 %value, 1
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %old = insertelement <3 x i32> poison, i32 %lane, i64 0
  %new = insertelement <3 x i32> %old, i32 %value, i32 %index
  %first = extractelement <3 x i32> %new, i64 0
  store i32 %first, ptr addrspace(1) %out
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
