	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.amdhsa_code_object_version 5

	.text
	.globl main
	.protected main
	.p2align 2
	.type main,@function
main:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s4, s33
	s_add_i32 s33, s32, 0x13c0
	s_and_b32 s33, s33, 0xfffff000
	s_add_i32 s32, s32, 0x1800
lanefuzz.marker.0:
	s_nop 0
	s_addc_u32 s32, s32, 0xffffe800
	s_bitset0_b32 s32, 0
	s_mov_b32 s33, s4
	s_setpc_b64 s[30:31]
	.size main, 56

	.amdgpu_metadata
---
amdhsa.kernels: []
amdhsa.target: amdgcn-amd-amdhsa--gfx900
amdhsa.version: [1, 2]
...
	.end_amdgpu_metadata
