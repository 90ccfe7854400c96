; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1151 -global-isel -verify-machineinstrs %s -o -
define { i32, i32, i32 } @case6031_main(<3 x half> %v154) {
v208:
  %v157 = bitcast <3 x half> %v154 to <3 x i16>
  %v158 = bitcast <3 x i16> %v157 to i48
  %v159 = zext i48 %v158 to i64
  %t234 = bitcast i64 %v159 to <2 x i32>
  %v171 = extractelement <2 x i32> %t234, i32 0
  %t240 = insertvalue { i32, i32, i32 } undef, i32 %v171, 0
  ret { i32, i32, i32 } %t240
}
