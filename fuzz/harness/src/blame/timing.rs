//! Blames a missing wait or a hazard. MIR has no time in it, so running it cannot show either.
//!
//! The fault belongs to the pass that inserts waits, or no-ops, unless that pass never saw one of the two
//! instructions. Only branch relaxation adds instructions after both.

use crate::compiler::Build;
use crate::job::Job;
use crate::llc::RELAXATION;
use lanefuzz_isa::Op;
use lanefuzz_machine::{Fault, FaultKind, Location};

/// The guilty pass, if the fault is of one of these kinds.
pub(super) fn guilty_pass(job: Job, build: &Build, fault: &Fault) -> Option<&'static str> {
    let guard = match fault.kind {
        FaultKind::MissingWait { .. } => "si-insert-waitcnts",
        FaultKind::Hazard { .. } => "post-RA-hazard-rec",
        _ => return None,
    };
    let mut pair = fault.cause.iter().chain([&fault.location]);
    Some(if pair.any(|place| is_added_late(job, build, place) == Some(true)) { RELAXATION } else { guard })
}

/// Whether branch relaxation adds instructions like the one at `place` to its function.
fn is_added_late(job: Job, build: &Build, place: &Location) -> Option<bool> {
    let name = place.function.as_deref()?;
    let mut code = build.program.instructions(build.program.symbol(name)?, build.target.wave);
    let op: Op = code.find(|&(address, _)| address == place.address)?.1.op();
    let snapshots = job.compiler.snapshots(job.unit, job.strategy)?;
    let position = snapshots.passes.iter().position(|pass| pass == RELAXATION)?;
    let count = |position| {
        let module = (snapshots.after)(position)?;
        Some(module.function(name)?.instrs().filter(|instr| instr.opcode.op() == Some(op)).count())
    };
    Some(count(position)? > count(position.checked_sub(1)?)?)
}
