//! Holds the prover to the simulator: correct spill and frame code is changed in one place, and then proved and run.

use super::{Depth, Judge, Question};
use crate::compiler::{Compilation, Compiler, Setting};
use crate::oracle::{Inputs, Runner};
use crate::program::Unit;
use crate::proof::Prover;
use lanefuzz_generate::{Config, generate_seeded};
use lanefuzz_isa::abi::{FRAME_POINTER, STACK_POINTER};
use lanefuzz_isa::{Reg, Target};
use lanefuzz_mir::{Function, Instr, InstrFlags, Operand, Stage};
use lanefuzz_prover::{Outcome, prove};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use std::ops::Range;

const TARGETS: [&str; 7] = ["gfx900", "gfx908", "gfx942", "gfx1030", "gfx1100", "gfx1100-w64", "gfx1200"];
const MUTANTS_OF_PROGRAM: u32 = 48;
const INPUTS: u32 = 6;

#[derive(Debug, Default)]
struct Tally {
    programs: u32,
    proved_programs: u32,
    mutants: u32,
    proved_mutants: u32,
    wrong_mutants: u32,
    /// Those that were proved, and whose frame is not where the reference was told that it is.
    moved_frames: u32,
    wrong_and_proved: Vec<String>,
}

/// Whether it is of a kind that allocation and frame lowering add. Some of the program's own are too.
fn is_spill_or_frame_code(instr: &Instr) -> bool {
    const KINDS: [&str; 7] = ["SCRATCH_", "BUFFER_", "LANE_B32", "_MOV_", "ACCVGPR", "SAVEEXEC", "S_BIT"];
    let is_pointer = |reg: Reg| [STACK_POINTER, FRAME_POINTER].contains(&reg);
    let name = instr.opcode.to_string();
    KINDS.iter().any(|kind| name.contains(kind))
        || instr.operands.iter().filter_map(Operand::as_physical).any(is_pointer)
}

/// Drops an instruction, swaps it with the next, or changes one of its registers or numbers. Says which.
fn mutate(function: &mut Function, random: &mut impl Rng) -> Option<String> {
    let registers: Vec<Reg> =
        function.instrs().flat_map(|instr| instr.regs()).filter_map(|operand| operand.reg.as_physical()).collect();
    let block = *function.layout.choose(random)?;
    let instrs = &mut function[block].instrs;
    let body = instrs.iter().take_while(|instr| !instr.opcode.is_terminator()).count();
    let candidates: Vec<usize> = (0..body).filter(|&position| is_spill_or_frame_code(&instrs[position])).collect();
    let position = *candidates.choose(random)?;
    let place = format!("{} at {position} in {block:?}", instrs[position].opcode);

    let change = match random.random_range(0..4) {
        0 => {
            instrs.remove(position);
            "dropped".to_owned()
        }
        1 if position + 1 < body => {
            instrs.swap(position, position + 1);
            "moved down".to_owned()
        }
        _ => {
            let explicit = instrs[position].explicit().len();
            let index = (explicit > 0).then(|| random.random_range(0..explicit))?;
            match &mut instrs[position].operands[index] {
                Operand::Imm(number) => *number ^= 1 << random.random_range(0..7),
                Operand::Reg(operand) => {
                    let old = operand.reg.as_physical()?;
                    let is_alike =
                        |new: &&Reg| **new != old && new.file() == old.file() && new.dwords() == old.dwords();
                    operand.reg = (**registers.iter().filter(is_alike).collect::<Vec<_>>().choose(random)?).into();
                }
                _ => return None,
            }
            format!("operand {index} is {:?}", instrs[position].operands[index])
        }
    };
    Some(format!("{place}: {change}"))
}

/// The numbers that the prologue computes the frame pointer with.
fn realignment(function: &Function) -> Vec<i64> {
    let is_step = |instr: &&Instr| {
        let sets_pointer = instr.defs().any(|def| def.reg == FRAME_POINTER.into());
        sets_pointer && instr.flags.contains(InstrFlags::FRAME_SETUP)
    };
    function.instrs().filter(is_step).flat_map(|instr| &instr.operands).filter_map(Operand::as_imm).collect()
}

fn try_program(seed: u64, runner: &mut Runner, tally: &mut Tally) {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let target: Target = TARGETS.choose(random).unwrap().parse().unwrap();
    let config = Config::new(target, *[Stage::Generic, Stage::Selected, Stage::Allocated].choose(random).unwrap());
    let program = generate_seeded(seed, &config);
    let unit = Unit::of_module("generated.mir", program.module);
    let setting = Setting { target, stage: config.stage, scratch: config.scratch, start_flags: &[] };
    let strategy = &Compiler::CORRECT.under_test().random_strategies(&unit, setting, random)[0];
    let compilation = Compilation::new(&Compiler::CORRECT, &unit, strategy);
    let Ok(prover) = Prover::new(compilation, false) else { return };

    let (source, correct, setting) = prover.problem(&program.entry).unwrap();
    tally.programs += 1;
    let outcome = prove(source, correct, &setting);
    if outcome != Outcome::Proved {
        return println!("seed {seed}, {strategy}: {}", prover.prove(&program.entry));
    }
    tally.proved_programs += 1;

    let inputs = Inputs::drawn(seed, INPUTS);
    let mut judge = Judge::default();
    for _ in 0..MUTANTS_OF_PROGRAM {
        let mut mutant = correct.clone();
        let Some(mutation) = mutate(&mut mutant, random) else { continue };
        let Some(build) = Compiler::build_with(&unit, strategy, &mutant) else { continue };
        let is_proved = prove(source, &mutant, &setting) == Outcome::Proved;
        let run = judge.judge(compilation, &build, Question::new(&program.entry, &inputs, Depth::Verdict), runner);

        tally.mutants += 1;
        tally.proved_mutants += u32::from(is_proved);
        // A frame may lie at any aligned place. The reference has the old one, and so expects other addresses.
        let differs_in_values = run.failure().is_some_and(|failure| failure.check.is_none());
        if is_proved && differs_in_values && realignment(&mutant) != realignment(correct) {
            tally.moved_frames += 1;
            continue;
        }
        tally.wrong_mutants += u32::from(run.failure().is_some());
        if let Some(failure) = run.failure()
            && is_proved
        {
            tally.wrong_and_proved.push(format!("seed {seed}, {target}, {mutation}: {}", failure.message));
        }
    }
}

/// Gives the number of mutants.
fn assert_sound_on(seeds: Range<u64>) -> u32 {
    let mut tally = Tally::default();
    let mut runner = Runner::default();
    for seed in seeds {
        try_program(seed, &mut runner, &mut tally);
    }
    println!("{tally:#?}");
    assert!(tally.wrong_and_proved.is_empty());
    // A prover that proves nothing, or runs that show nothing, would pass the above.
    assert!(100 * tally.proved_programs >= 98 * tally.programs && tally.proved_mutants > 0);
    assert!(tally.wrong_mutants > tally.mutants / 4);
    tally.mutants
}

#[test]
fn no_mutant_that_runs_wrong_is_proved() {
    assert_sound_on(0..32);
}

#[test]
fn nor_is_one_of_these_rare_kinds() {
    let kinds = [
        (286, "a dead reload through another descriptor"),
        (395, "a write of FLAT_SCRATCH where the hardware sets it"),
        (584, "EXEC saved in EXEC"),
        (812, "a realigned frame below the stack pointer"),
        (890, "a scalar offset that is no whole dword of every lane"),
        (977, "saves below a realigned frame that is not reserved"),
        (2032, "a kernel's stack pointer above its frame"),
        (2463, "a kernel with no stack pointer"),
        (2652, "an input of a kernel that is not moved into place"),
    ];
    kinds.into_par_iter().for_each(|(seed, kind)| {
        let mut tally = Tally::default();
        try_program(seed, &mut Runner::default(), &mut tally);
        assert!(tally.wrong_mutants > 0 && tally.wrong_and_proved.is_empty(), "{kind}: {tally:#?}");
    });
}

#[test]
#[ignore = "takes minutes"]
fn none_of_many_mutants_that_run_wrong_is_proved() {
    let halves = [32..1_400, 1_400..2_800];
    assert!(halves.into_par_iter().map(assert_sound_on).sum::<u32>() >= 100_000);
}
