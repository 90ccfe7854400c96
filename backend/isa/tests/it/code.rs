//! Machine code that must be refused, and instructions made from MIR's operands.

use lanefuzz_isa::{Arg, DecodeError, Form, Half, Inst, Op, Opcode, Reg, Target, WaitCounts, decode, encode};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn target(name: &str) -> Target {
    name.parse().unwrap()
}

/// The assembly of an instruction, or why it has no machine code.
fn check(name: &str, opcode: Opcode, args: &[Arg]) -> String {
    let inst = match Inst::from_operands(opcode, target(name), args) {
        Ok(inst) => inst,
        Err(error) => return error.to_string(),
    };
    encode(&inst, target(name), &mut Vec::new())
        .map_or_else(|error| error.to_string(), |_| inst.display(target(name)).to_string())
}

fn v(index: u32) -> Arg {
    Reg::vgpr(index).into()
}

fn s(index: u32, dwords: u32) -> Arg {
    Reg::sgprs(index, dwords).into()
}

#[test]
fn an_offset_is_never_truncated() {
    let store = |offset| {
        check("gfx900", Op::BUFFER_STORE_DWORD.form(Form::OFFSET), &[v(0), s(0, 4), s(32, 1), Arg::Imm(offset)])
    };
    assert_eq!(store(4095), "buffer_store_dword v0, off, s[0:3], s32 offset:4095");
    assert_eq!(store(4096), "BUFFER_STORE_DWORD_OFFSET cannot hold the offset or immediate 4096");
    let load = |name| check(name, Op::SCRATCH_LOAD_DWORD.form(Form::SADDR), &[v(0), s(32, 1), Arg::Imm(2048)]);
    assert_eq!(load("gfx1100"), "scratch_load_b32 v0, off, s32 offset:2048");
    assert!(load("gfx1030").contains("cannot hold"));
    assert!(check("gfx900", Op::S_BRANCH.plain(), &[Arg::Imm(32768)]).contains("cannot hold"));
}

#[test]
fn an_operand_that_the_encoding_lacks_is_refused() {
    let add = |name| check(name, Op::V_ADD_U32.e64(), &[v(0), Arg::Imm(1000), v(1)]);
    assert_eq!(add("gfx1030"), "v_add_nc_u32_e64 v0, 0x3e8, v1");
    assert_eq!(add("gfx900"), "V_ADD_U32_e64 cannot take 0x3e8 as its Src(0) operand");
    assert_eq!(
        check("gfx900", Op::S_ADD_I32.plain(), &[s(0, 1), Arg::Imm(100), Arg::Imm(200)]),
        "S_ADD_I32 needs two literals"
    );
    assert!(check("gfx900", Op::V_ADD_U32.e32(), &[v(0), v(1), s(2, 1)]).contains("cannot take s2"));
    assert!(check("gfx900", Op::S_MOV_B64.plain(), &[s(1, 2), Arg::Imm(0)]).contains("cannot take s[1:2]"));
    assert!(
        check("gfx90a", Op::V_LSHLREV_B64.e64(), &[Reg::vgprs(1, 2).into(), v(0), Arg::Imm(0)])
            .contains("cannot take v[1:2]")
    );
    assert_eq!(check("gfx1030", Op::V_ADD_CO_U32.e32(), &[v(0), v(1), v(2)]), "gfx1030 has no V_ADD_CO_U32_e32");
    assert_eq!(check("gfx900", Op::V_MOV_B32.e32(), &[v(0)]), "V_MOV_B32_e32 lacks operand 1");
}

#[test]
fn controls_may_differ_in_number_among_releases() {
    let zero = Arg::Imm(0);
    let old = [v(0), s(0, 4), zero, Arg::Imm(8), zero, zero, zero, v(0)];
    assert_eq!(
        check("gfx900", Op::BUFFER_LOAD_SHORT_D16.form(Form::OFFSET), &old),
        "buffer_load_short_d16 v0, off, s[0:3], 0 offset:8"
    );
}

#[test]
fn a_half_register_picks_the_operation() {
    let high = Reg::vgpr(1).with_half(Half::High).into();
    assert_eq!(check("gfx1100", Op::DS_READ_U8.form(Form::T16), &[high, v(0)]), "ds_load_u8_d16_hi v1, v0");
}

#[test]
fn an_unknown_instruction_is_named() {
    let error = |name, words: &[u32]| {
        decode(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>(), target(name), 0x40).unwrap_err()
    };
    assert_eq!(error("gfx900", &[0xf000_1f00, 0]).to_string(), "unsupported instruction image_load at 0x40");
    assert_eq!(error("gfx900", &[0xbf8b_0000]).to_string(), "unsupported instruction s_setkill at 0x40");
    assert_eq!(error("gfx900", &[0xbfff_0000]).to_string(), "unsupported instruction sopp opcode 0x7f at 0x40");
    assert_eq!(error("gfx900", &[0xbe80_00ff]), DecodeError::Truncated { address: 0x40 });
}

#[test]
fn waits_are_packed_for_each_generation() {
    let counts = WaitCounts { load: Some(17), store: Some(20), lds: Some(3), ..WaitCounts::default() };
    for (name, expected) in [
        ("gfx900", "s_waitcnt vmcnt(17) lgkmcnt(3)"),
        ("gfx1100", "s_waitcnt vmcnt(17) lgkmcnt(3); s_waitcnt_vscnt null, 20"),
        ("gfx1200", "s_wait_loadcnt 17; s_wait_storecnt 20; s_wait_dscnt 3"),
    ] {
        let waits = counts.instructions(target(name).processor);
        assert_eq!(
            waits.iter().map(|inst| inst.display(target(name)).to_string()).collect::<Vec<_>>().join("; "),
            expected
        );
    }
}

proptest! {
    #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() })]

    /// The brief twin of the `decoder` fuzz target.
    #[test]
    fn any_bytes_decode_or_fail_cleanly(bytes: [u8; 16], which in 0..Target::all().count()) {
        let target = Target::all().nth(which).unwrap();
        if let Ok((inst, size)) = decode(&bytes, target, 0) {
            prop_assert!(size <= bytes.len() && !inst.display(target).to_string().is_empty());
            let mut again = Vec::new();
            if encode(&inst, target, &mut again).is_ok() {
                prop_assert_eq!(decode(&again, target, 0).map(|(inst, _)| inst.opcode), Ok(inst.opcode));
            }
        }
    }
}
