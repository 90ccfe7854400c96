//! Blames a missing wait or a hazard. MIR has no time in it, so running it cannot show either.
//!
//! The fault belongs to the pass that inserts waits, or no-ops, unless that pass never saw one of the two
//! instructions. Only branch relaxation adds instructions after both.

use crate::compiler::{Build, Snapshots};
use crate::verdict::PassRole;
use lanefuzz_isa::{Feature, Op};
use lanefuzz_machine::{Fault, FaultKind, Hazard, Location, Unordered};

/// The guilty pass, if the fault is of one of these kinds.
pub(super) fn guilty_pass(snapshots: &Snapshots, build: &Build, fault: &Fault) -> Option<String> {
    let guard = match fault.kind {
        FaultKind::MissingWait { .. } | FaultKind::LdsOrder { lack: Unordered::Load, .. } => PassRole::WaitInsertion,
        FaultKind::EarlyRelease | FaultKind::EarlyOverwrite(_) => PassRole::WaitInsertion,
        // A fence becomes a wait before the pass that inserts the others.
        FaultKind::LdsOrder { .. } if snapshots.position(PassRole::MemoryModel).is_some() => PassRole::MemoryModel,
        FaultKind::LdsOrder { .. } | FaultKind::Hazard { hazard: Hazard::ReleaseWithoutNop, .. } => {
            PassRole::WaitInsertion
        }
        FaultKind::Hazard { hazard: Hazard::SaluWriteAfterValuRead | Hazard::ValuWriteAfterValuRead, .. }
            if build.target.processor.has(Feature::SgprReadHazard)
                && snapshots.position(PassRole::SgprHazardWaits).is_some() =>
        {
            PassRole::SgprHazardWaits
        }
        FaultKind::Hazard { .. } => PassRole::HazardRecognition,
        _ => return None,
    };
    let mut pair = fault.cause.iter().chain([&fault.location]);
    let is_late = pair.any(|location| is_added_late(snapshots, build, location) == Some(true));
    Some(snapshots.name_of(if is_late { PassRole::BranchRelaxation } else { guard }))
}

/// Whether branch relaxation adds instructions like the one at `location` to its function.
fn is_added_late(snapshots: &Snapshots, build: &Build, location: &Location) -> Option<bool> {
    let name = location.function.as_deref()?;
    let mut code = build.program.instructions(build.program.symbol(name)?, build.target.wave);
    let op: Op = code.find(|&(address, _)| address == location.address)?.1.op();

    let count_after = |position| {
        let module = (snapshots.after)(position).ok()?;
        Some(module.function(name)?.instrs().filter(|instr| instr.opcode.op() == Some(op)).count())
    };
    let relaxation = snapshots.position(PassRole::BranchRelaxation)?;
    Some(count_after(relaxation)? > count_after(relaxation.checked_sub(1)?)?)
}
