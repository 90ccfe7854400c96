//! The name of a cause, which seeds, register numbers, addresses and releases of LLVM do not change.

use super::{Blame, Failure, Kind, PassRole};
use std::fmt;

/// The roles of the code that differs between the scratch modes.
const ADDRESSING: [&str; 3] = ["address", "offset", "undo"];

/// Prints as `kind/pass/scratch mode/what was destroyed/role of the instruction that did it/detail`. A part that is not known
/// or has no bearing is empty, and is left out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Signature {
    kind: Kind,
    pass: String,
    scratch: String,
    cause: [String; 2],
    detail: String,
}

/// How the signatures of selection start. What follows is the selector, and then an operation.
const OF_SELECTION: &str = "miscompile/instruction-selection/";

impl Signature {
    /// Findings and lists of them say by which version they name causes, and are of the first if they do not.
    pub(crate) const VERSION: u32 = 2;

    pub(crate) fn new(failure: &Failure, blame: Option<&Blame>) -> Signature {
        let mut plain = Signature::without_detail(failure, blame);
        // An error's words name its cause. Only some releases go on to print the pass, or to die in a later one.
        if failure.is_fatal_error() {
            plain.pass.clear();
        }
        let Some((blame, detail)) = blame.and_then(|blame| Some((blame, blame.detail.clone()?))) else { return plain };
        // A detail names code that is the same in both scratch modes, and says more than the check that failed.
        let cause = match cause(blame).unwrap_or_default() {
            // The SCC of an add is its carry, whether the pass rewrites the add or puts a second after it.
            ["scc", role] => ["carry", role],
            cause => cause,
        };
        let cause = cause.map(str::to_owned);
        Signature { kind: Kind::Miscompile, scratch: String::new(), cause, detail, ..plain }
    }

    /// Whether a reducer may go from a program with one signature to a program with the other. The operation in a
    /// signature of selection is a guess until the program is small.
    pub(crate) fn may_become(one: &str, other: &str) -> bool {
        let selector = |signature: &str| Some(signature.strip_prefix(OF_SELECTION)?.split_once('/')?.0.to_owned());
        one == other || selector(one).is_some() && selector(one) == selector(other)
    }

    /// What version 1 called the same failure. It had no details, and blamed the pass after which the code is wrong.
    pub(crate) fn of_version_1(failure: &Failure, blame: Option<&Blame>) -> Signature {
        Signature::without_detail(failure, blame.map(|blame| blame.shown_by.as_deref().unwrap_or(blame)))
    }

    fn without_detail(failure: &Failure, blame: Option<&Blame>) -> Signature {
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

    /// What the same failure was called before signatures had causes, at best. They went by the value that was hit, or else
    /// by the symptom, and always gave the scratch mode.
    pub(crate) fn former(failure: &Failure, blame: Option<&Blame>) -> Vec<Signature> {
        let blame = blame.map(|blame| blame.shown_by.as_deref().unwrap_or(blame));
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
                ..Signature::without_detail(failure, blame)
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
        Signature { kind, pass, scratch, cause: cause.map(str::to_owned), detail: String::new() }
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind.name())?;
        let [lost, role] = &self.cause;
        for part in [&self.pass, &self.scratch, lost, role, &self.detail].into_iter().filter(|part| !part.is_empty()) {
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
