//! Every opcode, with random operands, through our encoder, printer and decoder and through llvm-mc.

use std::collections::BTreeMap;

use lanefuzz_isa::{Form, Generation, Inst, Op, Opcode, Target, decode, encode};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{llvm, random};

const SAMPLES: usize = 4;

#[test]
fn every_opcode_round_trips_against_llvm_mc() {
    if !lanefuzz_testing::has(&["llvm-mc-22"]) {
        return;
    }
    let mut faults = Vec::new();
    for target in Target::all() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(target.processor.elf_machine().into());
        let opcodes = Opcode::all().filter(|opcode| opcode.is_on_target(target));
        let insts =
            opcodes.flat_map(|opcode| [opcode; SAMPLES]).map(|opcode| random::instruction(opcode, target, &mut rng));
        // On gfx12, llvm-mc reads high halves only in a mode that is off by default.
        let needs_mode = |inst: &Inst| {
            target.generation() == Generation::Gfx12
                && (inst.opcode.form.has(Form::T16) && inst.op_sel != 0
                    || matches!(inst.op(), Op::V_MOV_B16 | Op::V_SWAP_B16))
        };
        let (halves, others): (Vec<Inst>, Vec<Inst>) = insts.partition(needs_mode);
        faults.extend(check(target, &[], &others));
        faults.extend(check(target, &["-mattr=+real-true16"], &halves));
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

fn check(target: Target, flags: &[&str], insts: &[Inst]) -> Vec<String> {
    let lines: Vec<String> = insts.iter().map(|inst| inst.display(target).to_string()).collect();
    let results = insts.iter().zip(&lines).zip(assemble_each(target, flags, &lines));
    let fault = |((inst, line), expected): ((&Inst, _), _)| {
        compare(inst, target, expected).err().map(|fault| format!("{target} {}: `{line}`: {fault}", inst.opcode))
    };
    results.filter_map(fault).collect()
}

fn compare(inst: &Inst, target: Target, expected: Result<Vec<u8>, String>) -> Result<(), String> {
    let (ours, expected) = (encoded(inst, target)?, expected?);
    if ours != expected {
        return Err(format!("we give {ours:02x?} and llvm-mc {expected:02x?}"));
    }
    let (decoded, size) = decode(&ours, target, 0).map_err(|error| error.to_string())?;
    let is_same = size == ours.len() && encoded(&decoded, target)? == ours && meaning(&decoded) == meaning(inst);
    if is_same { Ok(()) } else { Err(format!("decodes as {} `{}`", decoded.opcode, decoded.display(target))) }
}

/// What must survive decoding. The form may change to one with the same machine code.
fn meaning(inst: &Inst) -> impl PartialEq + use<> {
    let sources =
        inst.src.map(|source| (source.reg().filter(|reg| !reg.is_null()), source.constant().filter(|&bits| bits != 0)));
    let modifiers = (inst.neg, inst.neg_hi, inst.abs, inst.op_sel, inst.op_sel_hi, inst.clamp, inst.omod);
    let op = inst.op().name().replace("_TIED", "").replace("twoaddr", "threeaddr");
    (
        op,
        inst.dst,
        inst.dst2,
        sources,
        inst.imm,
        inst.offset1,
        modifiers,
        (inst.cache_policy, inst.scales_offset),
        inst.sdwa,
        inst.dpp,
        (inst.matrix, inst.wmma),
    )
}

fn encoded(inst: &Inst, target: Target) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    encode(inst, target, &mut bytes).map(|_| bytes).map_err(|error| error.to_string())
}

/// What llvm-mc makes of each line: its bytes, or its complaint.
fn assemble_each(target: Target, flags: &[&str], lines: &[String]) -> Vec<Result<Vec<u8>, String>> {
    let output = llvm::assemble(target, &[flags, &["-show-encoding"]].concat(), &lines.join("\n"));
    let (stdout, stderr) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    let complaint = |line: &str| {
        let (place, message) = line.split_once(": error: ")?;
        Some((place.rsplit(':').nth(1)?.parse::<usize>().ok()? - 1, message.to_owned()))
    };
    let mut complaints: BTreeMap<usize, String> = stderr.lines().filter_map(complaint).collect();
    let mut encodings = stdout.lines().filter_map(|line| line.split_once("encoding: [")?.1.strip_suffix(']'));
    let bytes = |list: &str| list.split(',').map(|byte| u8::from_str_radix(&byte[2..], 16).unwrap()).collect();
    (0..lines.len())
        .map(|line| complaints.remove(&line).map_or_else(|| Ok(bytes(encodings.next().unwrap())), Err))
        .collect()
}
