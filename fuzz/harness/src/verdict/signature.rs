//! The name of a cause, which seeds, register numbers, addresses and releases of LLVM do not change.

use super::{Blame, Failure, Kind, PassRole};
use std::fmt;

/// The roles of the code that differs between the scratch modes.
const ADDRESSING: [&str; 3] = ["address", "offset", "undo"];

/// Prints as `kind/pass/scratch mode/what was destroyed/role of the instruction that did it`. A part that is not known
/// or has no bearing is empty, and is left out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Signature {
    kind: Kind,
    pass: String,
    scratch: String,
    cause: [String; 2],
}

impl Signature {
    pub(crate) fn new(failure: &Failure, blame: Option<&Blame>) -> Signature {
        let Some([lost, role]) = blame.and_then(cause) else {
            // One missing wait state shows in whichever instruction reads the register next.
            let [check, detail] = symptom(failure);
            let first_instruction = detail.split("Then").next().unwrap_or(detail);
            return Signature::of_parts(failure.kind, failure, blame, [check, first_instruction]);
        };

        // One destroyed value may show as a wrong result on one input and as a failed check on another.
        let mut signature = Signature::of_parts(Kind::Miscompile, failure, blame, [lost, role]);
        if !ADDRESSING.contains(&role) {
            signature.scratch.clear();
        }
        signature
    }

    /// What the first version of signatures called the same failure, at best. It went by the value that was hit, or else
    /// by the symptom, and always gave the scratch mode.
    pub(crate) fn former(failure: &Failure, blame: Option<&Blame>) -> Vec<Signature> {
        let by_symptom = Signature::of_parts(failure.kind, failure, blame, symptom(failure));
        let by_value = match blame.and_then(|blame| blame.explanation.as_ref()) {
            Some(explanation) if !explanation.destroyed.is_empty() => {
                let role = explanation.role.as_deref().unwrap_or_default();
                Signature::of_parts(Kind::Miscompile, failure, blame, [&explanation.destroyed, role])
            }
            _ => by_symptom.clone(),
        };
        let mut names = vec![by_value, by_symptom];
        // It put every hazard down to one pass.
        if PassRole::SgprHazardWaits.is(&names[1].pass) {
            names.push(Signature {
                pass: PassRole::HazardRecognition.name().to_owned(),
                ..Signature::new(failure, blame)
            });
        }
        names
    }

    fn of_parts(kind: Kind, failure: &Failure, blame: Option<&Blame>, cause: [&str; 2]) -> Signature {
        let pass = match blame.map(|blame| &blame.passes[..]) {
            Some([first, .., last]) => format!("{}..{}", lasting_name(first), lasting_name(last)),
            Some([only]) => lasting_name(only).to_owned(),
            _ => failure.pass.clone().unwrap_or_default(),
        };
        // Only the passes that write prologues emit other code in each mode.
        let scratch = match blame {
            Some(blame) if pass.contains("prolog") => blame.scratch.clone(),
            _ => String::new(),
        };
        Signature { kind, pass, scratch, cause: cause.map(str::to_owned) }
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind.name())?;
        let [lost, role] = &self.cause;
        for part in [&self.pass, &self.scratch, lost, role].into_iter().filter(|part| !part.is_empty()) {
            write!(f, "/{}", part.replace(['(', ')'], "").replace(' ', "-").to_ascii_lowercase())?;
        }
        Ok(())
    }
}

/// What was destroyed, and the role of the instruction that did it.
fn cause(blame: &Blame) -> Option<[&str; 2]> {
    if blame.unencodable.is_some() {
        return Some(["encoding", "offset"]);
    }
    if let Some(flaw) = &blame.flaw {
        return Some([&flaw.name, ""]);
    }
    let cause = blame.explanation.as_ref()?.cause.as_ref()?;
    Some([&cause.lost, &cause.role])
}

fn symptom(failure: &Failure) -> [&str; 2] {
    [&failure.check, &failure.detail].map(|part| part.as_deref().unwrap_or_default())
}

/// The name of a pass that is the same in every release.
fn lasting_name(pass: &str) -> &str {
    match PassRole::of(pass) {
        None | Some(PassRole::Allocation | PassRole::Coalescing) => pass,
        Some(role) => role.name(),
    }
}
