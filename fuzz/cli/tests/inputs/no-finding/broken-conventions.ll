; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -enable-ipra=0 < %s
declare amdgpu_gfx void @outside()

define void @plain() noinline {
  call void asm sideeffect "", "~{s4},~{s5}"()
  ret void
}

define amdgpu_gfx void @calls_by_another() {
  call amdgpu_gfx void @plain()
  ret void
}

define amdgpu_gfx void @takes_the_frame_pointer() {
  %value = call i32 asm sideeffect "; def $0", "={s33}"()
  call amdgpu_gfx void @outside()
  call void asm sideeffect "; use $0", "{s33}"(i32 %value)
  ret void
}
