//! The name of a cause, which seeds, register numbers and addresses do not change.

use super::Blame;
use crate::verdict::{Failure, Kind};

/// The roles of the code that differs between the scratch modes.
const ADDRESSING: [&str; 3] = ["address", "offset", "undo"];

/// `kind/pass/scratch mode/what was destroyed/role of the instruction that did it`, without the parts that are not
/// known or have no bearing.
pub(crate) fn signature(failure: &Failure, blame: Option<&Blame>) -> String {
    let cause = blame.and_then(|blame| match (&blame.unencodable, &blame.flaw, &blame.explanation) {
        (Some(_), ..) => Some(["encoding", "offset"]),
        (_, Some(flaw), _) => Some([&*flaw.name, ""]),
        (.., explanation) => explanation.as_ref()?.cause.as_ref().map(|cause| [&*cause.lost, &*cause.role]),
    });
    match cause {
        // One destroyed value may show as a wrong result on one input and as a failed check on another.
        Some([lost, role]) => spell(Kind::Miscompile, (failure, blame), ADDRESSING.contains(&role), [lost, role]),
        None => {
            let [check, detail] = symptom(failure);
            // One missing wait state shows in whichever instruction reads the register next.
            spell(failure.kind, (failure, blame), true, [check, detail.split("Then").next().unwrap_or(detail)])
        }
    }
}

/// What the first version of signatures called the same failure, at best. It went by the value that was hit, or else
/// by the symptom, and always gave the scratch mode.
pub(crate) fn former_signatures(failure: &Failure, blame: Option<&Blame>) -> [String; 2] {
    let explanation = blame.and_then(|blame| blame.explanation.as_ref());
    let hit = explanation.map_or([""; 2], |found| [&found.destroyed, found.role.as_deref().unwrap_or_default()]);
    let by_symptom = spell(failure.kind, (failure, blame), true, symptom(failure));
    [
        if hit[0].is_empty() { by_symptom.clone() } else { spell(Kind::Miscompile, (failure, blame), true, hit) },
        by_symptom,
    ]
}

fn symptom(failure: &Failure) -> [&str; 2] {
    [&failure.check, &failure.detail].map(|part| part.as_deref().unwrap_or_default())
}

fn spell(kind: Kind, (failure, blame): (&Failure, Option<&Blame>), by_scratch_mode: bool, cause: [&str; 2]) -> String {
    let pass = match blame.map(|blame| &blame.passes[..]) {
        Some([first, .., last]) => format!("{first}..{last}"),
        Some([only]) => only.clone(),
        _ => failure.pass.clone().unwrap_or_default(),
    };
    let scratch = blame.filter(|_| by_scratch_mode && pass.contains("prolog")).map_or("", |blame| &blame.scratch);
    let parts = [kind.name(), &pass, scratch].into_iter().chain(cause).filter(|part| !part.is_empty());
    parts.map(|part| part.replace(['(', ')'], "").replace(' ', "-").to_ascii_lowercase()).collect::<Vec<_>>().join("/")
}
