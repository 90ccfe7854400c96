//! Small pairs of a source and a target. Each target is right, and is then made wrong by one edit.

use lanefuzz_isa::abi::{CalleeSaved, Convention, LATEST_RELEASE};
use lanefuzz_isa::{ScratchMode, Target};
use lanefuzz_prover::{Fact, Outcome, Setting, prove};

const INFO: &str = "machineFunctionInfo:
  scratchRSrcReg: '$sgpr0_sgpr1_sgpr2_sgpr3'
  frameOffsetReg: '$sgpr33'
  stackPtrOffsetReg: '$sgpr32'";

/// The source's one object, and a slot beside it.
const OBJECT: &str = "stack:\n  - { id: 0, offset: 4, size: 4, alignment: 4 }\n";
const SLOT: &str = "  - { id: 1, type: spill-slot, offset: 0, size: 4, alignment: 4 }\n";

fn outcome(source: &str, target: &str) -> Outcome {
    let parse = |stack: &str, body: &str| {
        let body: String = body.lines().map(|line| format!("  {line}\n")).collect();
        lanefuzz_mir::parse(&format!("---\nname: f\n{stack}{INFO}\nbody: |\n  bb.0:\n{body}...\n"))
            .unwrap()
            .functions
            .remove(0)
    };
    let gfx900: Target = "gfx900".parse().unwrap();
    let masks = CalleeSaved::of_release(gfx900.processor, LATEST_RELEASE);
    let mut setting = Setting::new(gfx900, ScratchMode::Flat, masks);
    setting.duty = masks.under(Convention::C);
    prove(&parse(OBJECT, source), &parse(&format!("{OBJECT}{SLOT}"), target), &setting)
}

/// `target` is proved, and each edit of it breaks its fact.
#[track_caller]
fn check(source: &str, target: &str, edits: &[(&str, &str, Fact)]) {
    assert_eq!(outcome(source, target), Outcome::Proved);
    for &(right, wrong, fact) in edits {
        assert!(target.contains(right), "{right}");
        match outcome(source, &target.replacen(right, wrong, 1)) {
            Outcome::Lead(lead) => assert_eq!(lead.fact, fact, "`{wrong}` gives: {lead}"),
            other => panic!("`{wrong}` gives {other:?}"),
        }
    }
}

#[test]
fn a_spill_in_a_lane_keeps_the_lanes_of_the_caller() {
    let source = "
        %0:sreg_32 = COPY $sgpr4
        S_NOP 0, implicit-def $sgpr4
        S_NOP 0, implicit %0
        SI_RETURN";
    let target = "
        $sgpr6_sgpr7 = S_XOR_SAVEEXEC_B64 -1, implicit-def $exec, implicit-def $scc, implicit $exec
        SCRATCH_STORE_DWORD_SADDR $vgpr1, $sgpr32, 0, 0, implicit $exec, implicit $flat_scr
        $exec = S_MOV_B64 $sgpr6_sgpr7
        $vgpr1 = V_WRITELANE_B32 $sgpr4, 3, $vgpr1
        S_NOP 0, implicit-def $sgpr4
        $sgpr5 = V_READLANE_B32 $vgpr1, 3
        S_NOP 0, implicit $sgpr5
        $sgpr8_sgpr9 = S_XOR_SAVEEXEC_B64 -1, implicit-def $exec, implicit-def $scc, implicit $exec
        $vgpr1 = SCRATCH_LOAD_DWORD_SADDR $sgpr32, 0, 0, implicit $exec, implicit $flat_scr
        $exec = S_MOV_B64 $sgpr8_sgpr9
        SI_RETURN";
    let edits = [
        ("V_READLANE_B32 $vgpr1, 3", "V_READLANE_B32 $vgpr1, 2", Fact::Value),
        ("$sgpr6_sgpr7 = S_XOR_SAVEEXEC_B64 -1", "$sgpr6_sgpr7 = S_AND_SAVEEXEC_B64 -1", Fact::InactiveLanes),
        ("$vgpr1, $sgpr32, 0, 0", "$vgpr1, $sgpr32, 4, 0", Fact::Effect),
        ("$exec = S_MOV_B64 $sgpr8_sgpr9", "$exec = S_MOV_B64 -1", Fact::Value),
        (
            "$sgpr5 = V_READLANE_B32 $vgpr1, 3",
            "$sgpr5 = V_READLANE_B32 $vgpr1, 3\n        $sgpr34 = S_MOV_B32 0",
            Fact::CalleeSaved,
        ),
    ];
    check(source, target, &edits);
}

#[test]
fn a_frame_address_keeps_its_offset_and_scc() {
    let source = "
        S_CMP_EQ_U32 $sgpr4, 7, implicit-def $scc
        %0:sreg_32 = S_CSELECT_B32 %stack.0, 0, implicit $scc
        S_NOP 0, implicit %0
        SI_RETURN";
    let sum = "$sgpr5 = S_ADD_I32 $sgpr32, 4, implicit-def $scc";
    let compare = "S_CMP_EQ_U32 $sgpr4, 7, implicit-def $scc";
    let [right, swapped] = [[sum, compare], [compare, sum]].map(|lines| lines.join("\n        "));
    let target = format!(
        "
        {right}
        $sgpr5 = S_CSELECT_B32 $sgpr5, 0, implicit $scc
        S_NOP 0, implicit $sgpr5
        SI_RETURN"
    );
    check(source, &target, &[(&right, &swapped, Fact::Scc), ("$sgpr32, 4", "$sgpr32, 0", Fact::Address)]);
}

#[test]
fn a_reload_comes_after_the_lanes_are_back_on() {
    let source = "
        %0:vgpr_32 = COPY $vgpr0
        %1:sreg_64 = S_AND_SAVEEXEC_B64 $sgpr4_sgpr5, implicit-def $exec, implicit-def $scc, implicit $exec
        S_NOP 0, implicit-def $vgpr0
        $exec = S_OR_B64 $exec, %1, implicit-def $scc
        S_NOP 0, implicit %0
        SI_RETURN";
    let restore = "$exec = S_OR_B64 $exec, $sgpr6_sgpr7, implicit-def $scc";
    let reload = "$vgpr1 = SCRATCH_LOAD_DWORD_SADDR $sgpr32, 0, 0, implicit $exec, implicit $flat_scr";
    let [right, swapped] = [[restore, reload], [reload, restore]].map(|lines| lines.join("\n        "));
    let target = format!(
        "
        SCRATCH_STORE_DWORD_SADDR $vgpr0, $sgpr32, 0, 0, implicit $exec, implicit $flat_scr
        $sgpr6_sgpr7 = S_AND_SAVEEXEC_B64 $sgpr4_sgpr5, implicit-def $exec, implicit-def $scc, implicit $exec
        S_NOP 0, implicit-def $vgpr0
        {right}
        S_NOP 0, implicit $vgpr1
        SI_RETURN"
    );
    check(source, &target, &[(&right, &swapped, Fact::ActiveLane)]);
}

#[test]
fn a_frame_pointer_comes_back_from_memory() {
    let target = "
        $vgpr1 = V_MOV_B32_e32 $sgpr33, implicit $exec
        SCRATCH_STORE_DWORD_SADDR $vgpr1, $sgpr32, 0, 0, implicit $exec, implicit $flat_scr
        $sgpr33 = S_MOV_B32 0
        $vgpr2 = SCRATCH_LOAD_DWORD_SADDR $sgpr32, 0, 0, implicit $exec, implicit $flat_scr
        $sgpr33 = V_READFIRSTLANE_B32 $vgpr2, implicit $exec
        SI_RETURN";
    let edits = [("V_MOV_B32_e32 $sgpr33", "V_MOV_B32_e32 $sgpr34", Fact::CalleeSaved)];
    check("\n        SI_RETURN", target, &edits);
}

#[test]
fn what_is_not_understood_is_not_proved() {
    let jump = "\n        $sgpr30_sgpr31 = S_SWAPPC_B64 $sgpr4_sgpr5\n        SI_RETURN";
    assert!(matches!(outcome(jump, jump), Outcome::NotUnderstood(why) if why.contains("S_SWAPPC_B64")));
}

#[test]
fn a_waterfall_loop_keeps_its_operand_for_the_lanes_that_go_round_again() {
    let body = |operand: &str, reload: &str| {
        format!(
            "
        {operand} = COPY $vgpr0
        $sgpr6_sgpr7 = S_MOV_B64 $exec
        $sgpr8_sgpr9 = S_MOV_B64 $exec
bb.1:
        $sgpr4 = V_READFIRSTLANE_B32 {operand}, implicit $exec
        $vcc = V_CMP_EQ_U32_e64 $sgpr4, {operand}, implicit $exec
        {reload}
        $exec = S_AND_B64 $exec, $vcc, implicit-def $scc
        S_NOP 0, implicit $sgpr4
        $sgpr8_sgpr9 = S_ANDN2_WREXEC_B64 $sgpr8_sgpr9, implicit-def $exec, implicit-def $scc, implicit $exec
        {operand} = IMPLICIT_DEF
        S_CBRANCH_EXECNZ %bb.1, implicit $exec
bb.2:
        $exec = S_MOV_B64 $sgpr6_sgpr7
        SI_RETURN"
        )
    };
    let source = body("%0:vgpr_32", "");
    let target = body("$vgpr1", "$vgpr2 = V_MOV_B32_e32 7, implicit $exec");
    check(&source, &target, &[("$vgpr2 =", "$vgpr1 =", Fact::ActiveLane)]);
}
