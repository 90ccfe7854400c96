//! The name of a cause, which seeds, register numbers and addresses do not change.

use super::Blame;
use crate::verdict::{Failure, Kind};

/// `kind/pass/scratch mode/what was destroyed/role of the instruction that did it`, without the parts that are not known.
pub(crate) fn signature(failure: &Failure, blame: Option<&Blame>) -> String {
    let pass = match blame.map(|blame| &blame.passes[..]) {
        Some([first, .., last]) => Some(format!("{first}..{last}")),
        Some([only]) => Some(only.clone()),
        _ => failure.pass.clone(),
    };
    // One destroyed value may show as a wrong result on one input and as a failed check on another.
    let (kind, cause) = match blame.map(|blame| (&blame.unencodable, &blame.explanation)) {
        Some((Some(_), _)) => (Kind::Miscompile, [Some("encoding".to_owned()), Some("offset".to_owned())]),
        Some((_, Some(explanation))) => {
            (Kind::Miscompile, [Some(explanation.destroyed.clone()), explanation.role.clone()])
        }
        _ if let Some(flaw) = blame.and_then(|blame| blame.flaw.as_ref()) => {
            (Kind::Miscompile, [Some(flaw.name.clone()), None])
        }
        _ => (failure.kind, [failure.check.clone(), failure.detail.clone()]),
    };
    let is_frame_code = pass.as_ref().is_some_and(|pass| pass.contains("prolog"));
    let scratch = blame.filter(|_| is_frame_code).map(|blame| blame.scratch.clone());
    let parts =
        [Some(kind.to_string()), pass, scratch].into_iter().chain(cause).flatten().filter(|part| !part.is_empty());
    parts.map(|part| part.replace(['(', ')'], "").replace(' ', "-").to_ascii_lowercase()).collect::<Vec<_>>().join("/")
}
