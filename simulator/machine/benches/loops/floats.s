// Single- and double-precision arithmetic and conversions.
  v_and_b32 v3, 0xffff, v2
  v_cvt_f32_u32 v3, v3
  v_fma_f32 v4, v3, 0.5, -v3
  v_mul_f32 v5, v4, v4
  v_fmac_f32 v5, v3, v4
  v_max_f32 v5, v5, v3
  v_add_f32 v5, 1.0, v5
  v_rcp_f32 v6, v5
  s_waitcnt_depctr 0x0fff
  v_cvt_f64_f32 v[8:9], v6
  v_fma_f64 v[8:9], v[8:9], v[8:9], 2.0
  v_add3_u32 v2, v2, v8, v5
