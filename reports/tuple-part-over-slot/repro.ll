; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 %s -o -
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
