//! Each rule on hazards, tripped by a program and passed by its near twin.

use lanefuzz_isa::Target;
use lanefuzz_machine::{Authority, Hazard};

use crate::twins::{CALL, RETURN, check, check_with};

/// Gives the registers that the programs read their values, long before they are read.
const SETUP: &str = "s_mov_b32 s20, 0; s_mov_b32 s21, 0; s_mov_b32 m0, 0; v_mov_b32 v2, 0; v_mov_b32 v3, 0; s_nop 7";

/// A target, and a program for it. In the sound twin the gap is just long enough.
#[rustfmt::skip]
const TWINS: &[(Hazard, &str, &str)] = {
    use Hazard::*;
    &[
        (SgprThenMemory, "gfx900", "v_readlane_b32 s20, v0, 0; s_nop {3|4}; buffer_store_dword v0, off, s[0:3], s20"),
        (SgprThenLaneSelect, "gfx90a", "v_readlane_b32 s20, v0, 0; s_nop {2|3}; v_readlane_b32 s21, v0, s20"),
        (SgprThenValu, "gfx942", "v_readlane_b32 s20, v0, 0; s_nop {0|1}; v_mov_b32 v2, s20"),
        (VgprThenReadLane, "gfx950", "v_writelane_b32 v2, 1, 0; {|s_nop 0}; v_readlane_b32 s20, v2, 0"),
        (ExecThenLane, "gfx942", "v_cmpx_eq_u32 vcc, v0, v0; s_nop {2|3}; v_readlane_b32 s20, v0, 0"),
        (StoreData, "gfx900", "buffer_store_dwordx4 v[0:3], off, s[0:3], 0; {|s_nop 0}; v_mov_b32 v3, 0"),
        (StoreData, "gfx942", "scratch_store_dwordx4 off, v[0:3], off; s_nop {0|1}; v_mov_b32 v3, 0"),
        (SaluWriteAfterValuRead, "gfx1100-w64", "v_cndmask_b32 v2, 0, 1, s[20:21]; s_mov_b64 s[20:21], 5; {|s_waitcnt_depctr 0xfffe}; s_mov_b32 s22, s20"),
        (SaluWriteAfterValuRead, "gfx1200", "v_mov_b32 v2, {s21|s22}; s_mov_b32 s20, 1; v_mov_b32 v3, s20"),
        (ValuWriteAfterValuRead, "gfx1200", "v_mov_b32 v2, s20; v_readlane_b32 s20, v0, 0; {|s_wait_alu 0xf1ff}; v_mov_b32 v3, s20"),
        (VccThenDivFmas, "gfx900", "v_cmp_eq_u32 vcc, v0, v1; s_nop {2|3}; v_div_fmas_f32 v4, v0, v1, v2"),
        (MaskThenZeroFlag, "gfx900", "v_cmp_eq_u32 vcc, v0, v1; s_nop {3|4}; v_mov_b32 v4, src_vccz"),
        (VgprThenDpp, "gfx900", "v_mov_b32 v2, 1; s_nop {0|1}; v_mov_b32_dpp v3, v2 row_shr:1"),
        (ExecThenDpp, "gfx900", "v_cmpx_eq_u32 vcc, v0, v0; s_nop {3|4}; v_mov_b32_dpp v3, v2 row_shr:1"),
        (M0ThenUse, "gfx900", "s_mov_b32 m0, 1; {|s_nop 0}; s_movrels_b32 s22, s20"),
        (SetregThenUse, "gfx900", "s_setreg_b32 hwreg(HW_REG_MODE, 0, 2), s20; s_nop {0|1}; s_getreg_b32 s22, hwreg(HW_REG_MODE, 0, 2)"),
        (ClauseAddress, "gfx900", "global_load_dword v4, v2, s[4:5]; {|s_nop 0}; global_load_dword v2, v3, s[4:5]"),
        (ClauseAddress, "gfx900", "global_store_dword v1, v2, s[4:5]; global_load_dword v4, v3, s[4:5]; {|s_nop 0}; global_load_dword v2, v3, s[4:5]"),
        (StoreDataAtSgpr, "gfx942", "s_mov_b64 s[6:7], 64; buffer_store_dwordx4 v[0:3], off, s[4:7], s20; {|s_nop 0}; v_mov_b32 v3, 0"),
        (TranscendentalThenValu, "gfx942", "v_rcp_f32 v2, v0; {|s_nop 0}; v_add_f32 v3, v2, v0"),
        (PartialWriteThenRead, "gfx942", "v_mov_b32_sdwa v2, v0 dst_sel:WORD_1; {|s_nop 0}; v_mov_b32 v3, v2"),
        (PartialWriteOverwritten, "gfx942", "v_mov_b32_sdwa v2, v0 dst_sel:WORD_1; {|s_nop 0}; v_mov_b32 v2, v0"),
        (VgprThenPermlane, "gfx950", "v_mov_b32 v2, 1; s_nop {0|1}; v_permlane32_swap_b32 v3, v2"),
        (ExecThenPermlane, "gfx950", "v_cmpx_eq_u32 vcc, v0, v0; s_nop {2|3}; v_permlane32_swap_b32 v3, v2"),
        (VgprThenAccumulator, "gfx908", "v_mov_b32 v2, 1; s_nop {0|1}; v_accvgpr_write_b32 a0, v2"),
        (ExecThenAgprWrite, "gfx908", "v_cmpx_eq_u32 vcc, v0, v0; s_nop {2|3}; v_accvgpr_write_b32 a0, v2"),
        (AgprWriteThenRead, "gfx908", "v_accvgpr_write_b32 a0, v2; s_nop {1|2}; v_accvgpr_read_b32 v3, a0"),
        (AgprWriteThenAddend, "gfx908", "v_accvgpr_write_b32 a0, v2; {|s_nop 0}; v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3]"),
        (AgprReadThenMemory, "gfx908", "v_accvgpr_read_b32 v2, a0; s_nop {0|1}; ds_write_b32 v1, v2"),
        (VgprThenMemoryPastAgpr, "gfx908", "v_mov_b32 v2, 1; v_accvgpr_read_b32 v3, a0; {|s_nop 0}; ds_write_b32 v1, v2"),
        (ExecThenMfma, "gfx90a", "v_cmpx_eq_u32 vcc, v0, v0; s_nop {2|3}; v_mfma_f32_4x4x1f32 a[0:3], v0, v1, 0"),
        (VgprThenMfma, "gfx942", "v_mov_b32 v2, 1; s_nop {0|1}; v_mfma_f32_4x4x1f32 a[0:3], v0, v2, 0"),
        (MfmaThenAddend, "gfx90a", "v_mfma_f32_16x16x4f32 v[4:7], v0, v1, 0; s_nop {6|7}; v_mfma_f32_16x16x4f32 v[12:15], v0, v1, v[6:9]"),
        (MfmaThenFactor, "gfx90a", "v_mfma_f32_4x4x1f32 v[4:7], v0, v1, 0; s_nop {3|4}; v_mfma_f32_4x4x1f32 v[8:11], v4, v1, 0"),
        (MfmaThenValu, "gfx908", "v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3]; s_nop {2|3}; v_accvgpr_read_b32 v4, a1"),
        (MfmaThenValu, "gfx942", "v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[2:3], 0; s_nop {5|6}; v_mov_b32 v8, v5"),
        (MfmaThenValu, "gfx950", "v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[2:3], 0; s_nop {6|7}; v_mov_b32 v8, v5"),
        (MfmaThenMemory, "gfx90a", "v_mfma_f32_4x4x1f32 a[0:3], v0, v1, 0; s_nop {3|4}; ds_write_b32 v1, a2"),
        (MfmaResultOverwritten, "gfx90a", "v_mfma_f32_4x4x1f32 v[4:7], v0, v1, 0; s_nop {3|4}; v_mov_b32 v5, 0"),
        (MfmaAddendOverwritten, "gfx90a", "v_mfma_f32_16x16x4f32 v[4:7], v0, v1, v[0:3]; s_nop {5|6}; v_mov_b32 v3, 0"),
        (DotThenRead, "gfx90a", "v_dot4_i32_i8 v4, v0, v1, v2; s_nop {1|2}; v_mov_b32 v5, v4"),
        (DoubleMfmaThenFma, "gfx90a", "v_mfma_f64_4x4x4f64 v[4:5], v[0:1], v[2:3], 0; s_nop {0|1}; v_fma_f64 v[6:7], v[0:1], v[2:3], v[2:3]"),
        (VgprThenMemoryPastMfma, "gfx90a", "v_mov_b32 v8, 1; v_mfma_f64_4x4x4f64 v[4:5], v[0:1], v[2:3], 0; {|s_nop 0}; ds_write_b32 v1, v8"),
        (ShiftByLastVgpr, "gfx90a", "v_lshlrev_b64 v[4:5], {v47|v46}, v[2:3]"),
        (TranscendentalThenUse, "gfx1100", "v_rcp_f32 v2, v0; {|s_waitcnt_depctr 0xfff}; v_add_f32 v3, v2, v0"),
        (PartialForwarding, "gfx1100-w64", "v_mov_b32 v4, 1; s_mov_b64 exec, 3; v_mov_b32 v5, 2; {|s_waitcnt_depctr 0xfff}; v_add_nc_u32 v6, v4, v5"),
        (CompareThenPermlane, "gfx1100", "v_cmpx_eq_u32 v0, v0; {v_nop|v_mov_b32 v4, 0}; v_permlane16_b32 v3, v2, 0, 0"),
        (WmmaThenFactor, "gfx1200", "v_wmma_f16_16x16x16_f16 v[4:7], v[0:3], v[0:3], 0; {|v_nop}; v_wmma_f16_16x16x16_f16 v[8:11], v[4:7], v[0:3], 0"),
        (ReleaseWithoutNop, "gfx1100", "v_mov_b32 v4, 0; {|s_nop 0}; s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)"),
        (SgprThenMemory, "gfx803", "v_readlane_b32 s20, v0, 0; s_nop {3|4}; buffer_store_dword v0, off, s[0:3], s20"),
        (MemoryThenScalarWrite, "gfx1010", "buffer_store_dword v0, off, s[0:3], s20; {|s_waitcnt_depctr 0xffe3}; s_mov_b32 s20, 1"),
        (MemoryThenScalarWrite, "gfx1010-w64", "ds_write_b32 v1, v0; {s_nop 7|v_nop}; s_mov_b64 exec, 1"),
        (ScalarLoadThenValuWrite, "gfx1010", "s_load_dword s22, s[4:5], s20; {s_nop 7|s_mov_b32 null, 0}; v_readlane_b32 s20, v0, 0"),
        (ExecReadThenValuWrite, "gfx1010", "s_mov_b32 s22, exec_lo; {|s_waitcnt_depctr 0xfffe}; v_cmpx_eq_u32 v0, v0"),
        (LdsAndMemoryAcrossBranch, "gfx1010", "ds_write_b32 v1, v0; s_branch 0; {|s_waitcnt_vscnt null, 0}; global_store_dword v1, v0, s[4:5]"),
        (AtomicThenDenormMode, "gfx1010", "global_atomic_fmax v1, v2, s[4:5]; s_nop {1|2}; s_denorm_mode 0"),
        (SgprThenMemory, "gfx803", "v_add_u32 v1, s[22:23], v0, v0; s_mov_b32 {s20|s22}, 0; buffer_load_dword v1, off, s[0:3], s22"),
        (BranchOver63, "gfx1010", "s_branch {63|64}; .fill 64, 4, 0xbf800000"),
        (ValuBesideTranscendental, "gfx1250", "v_rcp_f32 v2, v3; {|v_nop}; v_mov_b32 v3, 0"),
        (ValuBesideWmma, "gfx1250", "v_wmma_f16_16x16x32_f16 v[8:11], v[0:7], v[0:7], 0; v_nop; v_nop; v_nop; {|v_nop}; v_mov_b32 v3, 0"),
        (WmmaBesideWmma, "gfx1250", "v_wmma_f16_16x16x32_f16 v[8:11], v[0:7], v[0:7], 0; .rept {4|5}; v_nop; .endr; v_wmma_f16_16x16x32_f16 v[16:19], v[8:15], v[0:7], 0"),
        (SetregThenBanks, "gfx1250", "s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 0, 2), 0; {|s_nop 0}; s_set_vgpr_msb 0"),
        (SgprThenScratchBase, "gfx1250", "s_mov_b32 s102, 0; {|s_wait_alu 0xf1fe}; s_mov_b32 s22, src_flat_scratch_base_lo"),
    ]
};

#[test]
fn every_rule_is_tripped_and_its_twin_passes() {
    for hazard in Hazard::all() {
        assert!(TWINS.iter().any(|&(tested, ..)| tested == hazard), "{hazard:?} has no test");
    }
    for &(hazard, target, twins) in TWINS {
        // No AGPR may follow the last VGPR.
        let directives = if hazard == Hazard::ShiftByLastVgpr { ".amdhsa_accum_offset 48" } else { "" };
        check_with(target, &format!("{SETUP}; {twins}"), directives, &["hazard", hazard.rule()]);
    }
}

#[test]
fn a_rule_that_no_manual_has_says_so() {
    check("gfx1100", "v_rcp_f32 v2, v0; {|s_waitcnt_depctr 0xfff}; v_add_f32 v3, v2, v0", &["(only LLVM says so)"]);
    assert!(Hazard::StoreDataAtSgpr.to_string().ends_with("(only llvm/llvm-project#197267 says so)"));
    assert!(matches!(Hazard::SgprThenMemory.authority(), Authority::Manual(_)));
    assert!(!Hazard::SgprThenMemory.to_string().contains("only"));
}

#[test]
fn a_hazard_reaches_across_a_call_and_a_return() {
    let store = "buffer_store_dword v0, off, s[0:3], s20";
    check(
        "gfx900",
        &format!("{CALL}; {store}; f: v_readlane_b32 s20, v0, 0; s_nop {{2|3}}; {RETURN}"),
        &["5 wait states"],
    );
    let (address, jump) = CALL.split_once('\n').unwrap();
    check(
        "gfx900",
        &format!("{address}; v_readlane_b32 s20, v0, 0; s_nop {{2|3}}; {jump}; f: {store}; {RETURN}"),
        &["5 wait states"],
    );
}

#[test]
fn what_ends_a_hazard_of_rdna_without_a_wait() {
    let mask = "s_mov_b64 s[20:21], 0; v_cndmask_b32 v2, 0, 1, s[20:21]";
    let between = "{v_mov_b32 v3, v0|v_cmp_eq_u32_e64 s[20:21], v0, v0}";
    check("gfx1100-w64", &format!("{mask}; {between}; s_mov_b64 s[20:21], 5; s_mov_b32 s22, s20"), &["sa_sdst"]);
    let load = "s_load_b64 {s[22:23]|s[20:21]}, s[4:5], 0; s_waitcnt lgkmcnt(0)";
    check("gfx1100-w64", &format!("{mask}; {load}; s_mov_b32 s20, 5; s_mov_b32 s22, s20"), &["sa_sdst"]);
    let written = "v_mov_b32 v2, s20; v_readlane_b32 s20, v0, 0";
    check("gfx1200", &format!("{written}; s_mov_b32 s22, {{1|ttmp9}}; v_mov_b32 v3, s20"), &["va_sdst"]);
}

/// `UPDATE_SNAPSHOTS=1` writes the table.
#[test]
fn the_manual_has_the_table() {
    let row = |hazard: Hazard| {
        let names = "gfx803 gfx900 gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1030 gfx1100 gfx1100-w64 gfx1150 gfx1150-w64 gfx1200 gfx1250";
        let targets: Vec<&str> =
            names.split(' ').filter(|name| hazard.is_on(name.parse::<Target>().unwrap())).collect();
        format!("| `{hazard:?}` | {} | {} | {} |\n", hazard.rule(), targets.join(", "), hazard.authority())
    };
    let heading = "| Name | Rule | Targets | Source |\n|---|---|---|---|\n";
    let table: String = [heading.to_owned()].into_iter().chain(Hazard::all().map(row)).collect();

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/hazards.md");
    let page = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let start = page.find(heading).unwrap();
    let end = page[start..].find("\n\n").map_or(page.len(), |length| start + length + 1);
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        return std::fs::write(path, [&page[..start], &table, &page[end..]].concat()).unwrap();
    }
    assert_eq!(page[start..end], table);
}
