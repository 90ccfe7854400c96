; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx12-generic -O0 %s -o -
define i32 @case4555_main(i1 %v148) {
v197:
  %v149 = select i1 %v148, i16 -1, i16 0
  %v150 = call { i16, i1 } @llvm.smul.with.overflow.i16(i16 0, i16 %v149)
  %v152 = extractvalue { i16, i1 } %v150, 1
  %v153 = sext i1 %v152 to i16
  %v155 = sext i16 %v153 to i32
  ret i32 %v155
}
declare { i16, i1 } @llvm.smul.with.overflow.i16(i16, i16)
