; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 %s -o - | FileCheck %s
; END.
;
; In clang 23.1.3: s0 is wrong at a marker (EXEC 0x1)
;   expected 0x3bf1539a, got 0x????????
; guilty pass: greedy (SGPR)
; in @k, %40 is wrong at this instruction:
;   INLINEASM &"lanefuzz.marker.10.${:uid}:\0As_nop 0\0A; use $0", sideeffect attdialect, reguse:SGPR_128, %40
;     expected 0x3bf1539a, got 0x????????
; `SI_SPILL_S128_SAVE %48, %stack.0, implicit $exec, implicit $sgpr32` overwrites its spill slot
;
; The checks hold this wrong code, for the fix to change.

; CHECK-LABEL: k{{"?}}:
; CHECK:         s_bitcmp0_b32 s0, 0
; CHECK-NEXT:    s_cbranch_scc1 .LBB0_2
; CHECK:         s_mov_b32 s0, 0
; CHECK-NEXT:    s_mov_b32 s1, s0
; CHECK-NEXT:    s_mov_b32 s2, s0
; CHECK-NEXT:    s_mov_b32 s3, s0
; CHECK-NEXT:    s_branch .LBB0_3
; CHECK:         v_readlane_b32 s1, v0, 1
; CHECK-NEXT:    v_readlane_b32 s2, v0, 2
; CHECK-NEXT:    v_readlane_b32 s3, v0, 3
; CHECK:         .LBB0_4:
; CHECK:         s_add_i32 s26, s26, 1
; CHECK-NEXT:    s_cmp_lt_u32 s26, 2
; CHECK:         s_cbranch_scc1 .LBB0_4

define amdgpu_kernel void @k(<4 x i32> %a, i1 %other) #0 {
entry:
  br i1 %other, label %second, label %join
second:
  br label %join
join:
  %t = phi <4 x i32> [ %a, %entry ], [ zeroinitializer, %second ]
  %w1 = extractelement <4 x i32> %t, i32 1
  call void asm sideeffect "; clobber", "~{s0},~{s1},~{s2},~{s3},~{s4},~{s5},~{s6},~{s7},~{s8},~{s9},~{s10},~{s11},~{s12},~{s13},~{s14},~{s15},~{s16},~{s17},~{s18},~{s19},~{s20},~{s21},~{s22},~{s23},~{s24},~{s25}"()
  call void asm sideeffect "; use $0", "s"(i32 %w1)
  call void asm sideeffect "; clobber", "~{s0},~{s4},~{s8},~{s12}"()
  call void asm sideeffect "; use $0", "s"(i32 %w1)
  call void asm sideeffect "; clobber", "~{s17},~{s20}"()
  call void asm sideeffect "; use $0", "s"(i32 %w1)
  call void asm sideeffect "; clobber", "~{s0},~{s1},~{s2},~{s3},~{s4},~{s5},~{s6},~{s7},~{s8},~{s9},~{s10},~{s11},~{s12},~{s13},~{s14},~{s15},~{s16},~{s17},~{s18},~{s19},~{s20},~{s21},~{s22},~{s23},~{s24},~{s25}"()
  call void asm sideeffect "; use $0", "s"(i32 %w1)
  br label %loop
loop:
  %i = phi i32 [ 0, %join ], [ %next, %loop ]
  call void asm sideeffect "; clobber", "~{s0},~{s1},~{s2},~{s3},~{s4},~{s5},~{s6},~{s7},~{s8},~{s9},~{s10},~{s11},~{s12},~{s13},~{s14},~{s15},~{s16},~{s17},~{s18},~{s19},~{s20},~{s21},~{s22},~{s23},~{s24},~{s25}"()
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %loop, label %end
end:
  call void asm sideeffect "; use $0", "s"(<4 x i32> %t)
  ret void
}
attributes #0 = { "amdgpu-num-sgpr"="38" }
