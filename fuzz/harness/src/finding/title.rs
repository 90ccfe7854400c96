//! Names the bug of a finding in a few words.

use super::Finding;
use crate::verdict::{Blame, Cause, Failure, Kind};

impl Finding {
    /// Such as "`prologepilog` overwrites a live SCC while it computes a frame address".
    pub(super) fn title(&self) -> String {
        let Some(failure) = self.run.failure() else { return String::new() };
        let blame = self.run.blame.as_ref();
        let subject = match (blame.map(|blame| &blame.passes[..]), &failure.pass) {
            (Some([only]), _) | (_, Some(only)) => crate::quote::code_span(only),
            _ => "The compiler".to_owned(),
        };
        let predicate = blame.and_then(what_pass_does).unwrap_or_else(|| what_was_seen(failure));
        format!("{subject} {predicate}")
    }
}

fn what_pass_does(blame: &Blame) -> Option<String> {
    if blame.unencodable.is_some() {
        return Some("gives a scratch access an offset that does not fit".to_owned());
    }
    if let Some(flaw) = &blame.flaw {
        return Some(match flaw.name.as_str() {
            "stray-access" => "makes an access that is outside its stack object".to_owned(),
            "argument-in-descriptor" => "passes an argument over the scratch descriptor".to_owned(),
            "missing-base" => "reads an implicit argument through a null pointer".to_owned(),
            "moved-prologue" => "moves a prologue to where it is wrong".to_owned(),
            "reload-in-whole-wave" => "reloads an ordinary VGPR inside a whole-wave region".to_owned(),
            "setup-out-of-place" => "keeps a whole-wave function's EXEC in a register that is not yet free".to_owned(),
            "exec-restored-last" => "lets vector code run with no lane on after a waterfall loop".to_owned(),
            "promoted-object" => "misreads a stack object that it has moved into registers".to_owned(),
            "liveness-flags" => "marks a live register as dead or killed".to_owned(),
            fact => format!("breaks the rule `{fact}`"),
        });
    }
    let detail = blame.detail.as_deref().map(|detail| detail.replace('-', " "));
    match (blame.explanation.as_ref().and_then(|explanation| explanation.cause.as_ref()), detail) {
        (Some(cause), Some(add)) => Some(format!("{} when it folds a frame index into a {add}", loss(cause))),
        (Some(cause), None) => Some(format!("{}{}", loss(cause), occasion(cause))),
        (None, detail) => detail?.split_once('/').map(|(selector, operation)| {
            let selector = if selector == "global" { "GlobalISel" } else { "SelectionDAG" };
            format!("miscompiles `{operation}` under {selector}")
        }),
    }
}

fn loss(Cause { lost, role, .. }: &Cause) -> String {
    let register = lost.to_ascii_uppercase();
    match (lost.as_str(), role.as_str()) {
        ("carry", _) => "gives a wrong carry".to_owned(),
        ("lanes", _) => "moves a value while some of its lanes are off".to_owned(),
        ("lane", _) => "loses an SGPR in a lane of a VGPR".to_owned(),
        ("slot", _) => "overwrites a live spill slot".to_owned(),
        ("address", "offset") => "gives a spill or a reload a wrong address".to_owned(),
        ("address", _) => "computes a wrong frame address".to_owned(),
        ("callee-saved", "epilogue") => "does not restore a callee-saved register".to_owned(),
        ("callee-saved", _) => "does not save a callee-saved register".to_owned(),
        ("stack-pointer" | "frame-pointer" | "frame-register", _) => {
            format!("leaves the {} wrong", lost.replace('-', " "))
        }
        (_, "missing") => format!("drops the move that brings a value to its {register}"),
        (_, "original") => format!("leaves a wrong value in a live {register}"),
        _ => format!("overwrites a live {register}"),
    }
}

fn occasion(Cause { lost, role, .. }: &Cause) -> &'static str {
    match role.as_str() {
        _ if ["address", "callee-saved", "lane", "slot"].contains(&lost.as_str()) => "",
        "address" => " while it computes a frame address",
        "offset" => " while it computes the address of a spill",
        "undo" => " while it takes an offset off a frame register",
        "spill" => " in spill code",
        "copy" => " in a copy",
        "whole-wave" => " while it changes EXEC",
        "prologue" | "epilogue" => " in a prologue or an epilogue",
        "alloca" => " after a dynamic alloca",
        "branch" => " in a long branch",
        _ => "",
    }
}

fn what_was_seen(failure: &Failure) -> String {
    let words = |name: &Option<String>| name.as_deref().unwrap_or_default().replace('-', " ");
    match (failure.kind, failure.check.as_deref()) {
        (Kind::Check, Some("wait")) => "leaves out a wait".to_owned(),
        (Kind::Check, Some("hazard")) => format!("leaves the hazard `{}` unguarded", words(&failure.detail)),
        (Kind::Check, _) => format!("makes code that fails the {} check", words(&failure.check)),
        (Kind::Miscompile, _) => "makes code that gives a wrong result".to_owned(),
        (Kind::Crash, _) => format!("crashes: {}", words(&failure.check)),
        (Kind::Verifier, _) => format!("makes MIR that the verifier rejects: {}", words(&failure.check)),
        (Kind::Decline, _) => format!("no longer compiles a function: {}", words(&failure.check)),
        (Kind::Timeout, _) => "does not finish".to_owned(),
    }
}
