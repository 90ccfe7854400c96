; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o - | FileCheck %s
; END.
;
; In LLVM 22.1.8: global memory is wrong at the end (EXEC 0x1)
;   at 0x1ffff00002700: expected 0x274b945c, got 0xe453f921
; guilty pass: prologepilog
; in @case620_main, scc is wrong at this instruction:
;   s_addc_u32 s5, s5, -1
;     expected 0x00000001, got 0x00000000
; the pass split the sum, and this is the carry of `s_add_u32 s4, s8, 52`
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: case620_main{{"?}}:
; CHECK:         s_add_u32 s4, s8, 52
; CHECK-NEXT:    s_addc_u32 s5, s5, -1

define i32 @case620_main(i32 %n.4) {
v51:
  %array0 = alloca [4 x i32], align 4, addrspace(5)
  %array1 = alloca [4 x i32], align 64, addrspace(5)
  %v27 = addrspacecast ptr addrspace(5) %array1 to ptr
  %v28 = getelementptr i8, ptr %v27, i64 -12
  %v29 = call ptr asm "", "=v,0"(ptr %v28)
  %v32 = getelementptr inbounds i8, ptr %v29, i64 12
  store volatile i32 %n.4, ptr %v32, align 4
  %v44 = load volatile <4 x i32>, ptr addrspace(5) %array0, align 4
  ret i32 0
}
