//! Code from a compiler that shows no MIR and says nothing of its conventions.
//!
//! What it keeps across calls is taken to be whatever some release of LLVM does.

use super::build::{Build, Conventions, Facts, Markers};
use super::{Frame, Llc};
use crate::program::Unit;
use crate::verdict::{Reason, Strategy};
use lanefuzz_isa::{Encoding, ScratchMode, Target};
use lanefuzz_machine as machine;

/// `asks_for_flat` says that it was told to reach scratch with flat instructions.
pub(super) fn load(object: Vec<u8>, unit: &Unit, target: Target, asks_for_flat: bool) -> Result<Build, Reason> {
    let processor = target.processor;
    let conventions = Conventions::of_any_release(processor);
    let mut build = Build::load(object, unit, Markers::ByLabels, target, conventions.masks)?;

    // An object does not say how it reaches scratch, other than by its instructions.
    let program = &build.program;
    let mut code = program.symbols().iter().flat_map(|symbol| program.instructions(symbol, target.wave));
    let is_asked_for = asks_for_flat || unit.scratch_mode() == Some(ScratchMode::Flat);
    let is_flat = is_asked_for || code.any(|(_, inst)| inst.opcode.encoding() == Encoding::Scratch);
    drop(code);
    if is_flat {
        build.scratch = ScratchMode::Flat;
    }

    for function in &unit.module.functions {
        let mut facts = Facts::new(function, Frame::Unknown, conventions.duty_of(function, processor));
        facts.is_dispatched = build.program.kernel(&function.name).is_some();
        build.functions.push(facts);
    }
    Ok(build)
}

/// The functions of `unit` in `object`, disassembled.
pub(super) fn listing(object: &[u8], unit: &Unit, target: Target) -> Option<String> {
    let program = machine::Program::load(object).ok()?;
    let mut listing = String::new();
    for symbol in unit.module.functions.iter().filter_map(|function| program.symbol(&function.name)) {
        listing += &format!("{}:\n", symbol.name);
        for (_, inst) in program.instructions(symbol, target.wave) {
            listing += &format!("\t{}\n", inst.display(target));
        }
    }
    Some(listing)
}

/// The strategy under which `reference` keeps the same conventions as `build`.
pub(super) fn strategy_like(reference: &Llc, build: &Build) -> Strategy {
    reference.in_scratch_mode(Strategy::new(build.target, Vec::new()), build.scratch)
}
