	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.amdhsa_code_object_version 5

	.text
	.globl main
	.protected main
	.p2align 2
	.type main,@function
main:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s5, s33
	s_add_i32 s33, s32, 0x13c0
	s_and_b32 s33, s33, 0xfffff000
	s_add_i32 s32, s32, 0x2000
lanefuzz.marker.0:
	s_nop 0
lanefuzz.marker.1:
	s_nop 0
lanefuzz.marker.2:
	s_nop 0
lanefuzz.marker.3:
	s_nop 0
lanefuzz.marker.4:
	s_nop 0
lanefuzz.marker.5:
	s_nop 0
lanefuzz.marker.6:
	s_nop 0
lanefuzz.marker.7:
	s_nop 0
	s_lshr_b32 s4, s33, 6
	s_add_i32 s4, s4, -1
	v_add_u32_e32 v12, s4, v12
	v_add_u32_e32 v0, 40, v0
	v_add_u32_e32 v5, v0, v5
	v_or_b32_e32 v0, 0xffff0000, v0
	v_add_co_u32_e32 v0, vcc, 40, v0
	s_mov_b32 s10, 4
	s_lshr_b32 s33, s33, 6
	s_add_i32 s33, s33, 16
	s_add_i32 s10, s33, s10
	s_addc_u32 s33, s33, -16
	s_bitset0_b32 s33, 0
	s_mul_i32 s33, s33, 64
	v_add_u32_e32 v0, s10, v0
	s_cbranch_scc1 .LBB0_90
	v_add_u32_e32 v0, 1, v0
	v_add_u32_e64 v0, 40, 14
.LBB0_90:
	v_addc_co_u32_e32 v7, vcc, 3, v7, vcc
	v_add_u32_e32 v13, v7, v13
	v_cmp_lt_u32_e64 s[28:29], v9, v11
	s_and_saveexec_b64 s[28:29], s[28:29]
	s_cbranch_execz .LBB0_ac
	v_add_co_u32_e32 v8, vcc, 40, v8
.LBB0_ac:
	s_or_b64 exec, exec, s[28:29]
	v_cmp_lt_u32_e64 s[28:29], v13, s8
	s_and_saveexec_b64 s[28:29], s[28:29]
	s_xor_b64 s[28:29], exec, s[28:29]
	s_cbranch_execz .LBB0_c8
	v_add_u32_e32 v7, s13, v7
.LBB0_c8:
	s_or_saveexec_b64 s[28:29], s[28:29]
	s_xor_b64 exec, exec, s[28:29]
	s_cbranch_execz .LBB0_ec
	v_add_u32_e32 v0, v3, v0
	v_or_b32_e32 v3, 0xffffc000, v3
	v_add_co_u32_e32 v3, vcc, 40, v3
	v_cndmask_b32_e32 v9, 5, v0, vcc
	v_add_u32_e32 v4, v9, v4
.LBB0_ec:
	s_or_b64 exec, exec, s[28:29]
lanefuzz.marker.8:
	s_nop 0
lanefuzz.marker.9:
	s_nop 0
lanefuzz.marker.10:
	s_nop 0
lanefuzz.marker.11:
	s_nop 0
lanefuzz.marker.12:
	s_nop 0
	s_cmp_eq_u64 s[24:25], s[24:25]
	s_cmp_eq_u64 s[26:27], s[26:27]
	s_cmp_eq_u64 s[28:29], s[28:29]
	s_add_i32 s32, s32, 0xffffe000
	s_mov_b32 s33, s5
	s_setpc_b64 s[30:31]
	.size main, 288

	.amdgpu_metadata
---
amdhsa.kernels: []
amdhsa.target: amdgcn-amd-amdhsa--gfx900
amdhsa.version: [1, 2]
...
	.end_amdgpu_metadata
