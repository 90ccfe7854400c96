; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O0 %s -o -
define i64 @f(i64 %x) {
  %r = call i64 @llvm.bswap.i64(i64 %x)
  ret i64 %r
}

declare i64 @llvm.bswap.i64(i64)
