; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1250 %s -o -
define amdgpu_gfx_whole_wave i32 @case2272_main(i1 %n.0) {
v60:
  br label %v64
v64:
  br label %v64
}
