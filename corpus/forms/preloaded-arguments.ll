; A kernel with preloaded arguments starts behind a header of 256 bytes on gfx942, and at its first byte on gfx1250.
; lanefuzz v1: --llc llc-22 --target gfx942 -- -O2
; lanefuzz v1: --llc llc-22 --target gfx1250 -- -O2
define amdgpu_kernel void @k(ptr addrspace(1) inreg %out, i32 inreg %first, i32 %second) {
  %sum = add i32 %first, %second
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
