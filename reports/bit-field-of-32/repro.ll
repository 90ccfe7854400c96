; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 -mattr=+wavefrontsize64 -global-isel %s -o -
define amdgpu_cs void @case3965_main(ptr addrspace(1) inreg align 16 %n.0, i64 %v263, i32 %v359, i32 %v17) {
v362:
  %v264 = lshr i64 %v263, 8
  %v265 = trunc i64 %v264 to i44
  %v266 = and i44 5182385612876, 31
  %v267 = lshr i44 %v265, %v266
  %v273 = zext i44 %v267 to i64
  %t416 = bitcast i64 %v273 to <2 x i32>
  %v331 = extractelement <2 x i32> %t416, i32 0
  %v333 = add i32 %v17, %v331
  %v360 = add i32 %v359, %v333
  store i32 %v360, ptr addrspace(1) %n.0, align 4
  ret void
}
