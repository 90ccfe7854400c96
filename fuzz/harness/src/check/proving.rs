//! Proves the functions of a file under one strategy, and follows each lead with runs.

use super::{Depth, Question};
use crate::compiler::{Compilation, Refusal};
use crate::error::Result;
use crate::oracle::Runner;
use crate::proof::{self, Prover};
use crate::verdict::{Proof, Reason, Run, Verdict};

/// The proof of each function, or why the compiler gave no MIR for it. One that it fails on does not stop the others.
pub(crate) fn proofs(compilation: Compilation, functions: &[&str]) -> Result<Vec<Result<Proof, Reason>>> {
    let refusal = match Prover::new(compilation, false) {
        Ok(prover) => return Ok(functions.iter().map(|function| Ok(prover.prove(function))).collect()),
        Err(Refusal { outcome: Err(error), function: None })
            if functions.len() == compilation.unit.module.functions.len() =>
        {
            return Err(error);
        }
        Err(refusal) => refusal,
    };

    let named = functions.iter().position(|&function| Some(function) == refusal.function.as_deref());
    let reason = refusal.into_reason();
    let of_some = |some: &[&str]| match compilation.unit.only(some) {
        _ if some.is_empty() => Vec::new(),
        Ok(unit)
            if unit.module.functions.len() < compilation.unit.module.functions.len()
                || some.len() < functions.len() =>
        {
            let failed = |error: crate::Error| vec![Err(Reason::Unsupported(error.to_string())); some.len()];
            proofs(Compilation { unit: &unit, ..compilation }, some).unwrap_or_else(failed)
        }
        _ => vec![Err(reason.clone()); some.len()],
    };
    Ok(match named {
        Some(position) => {
            let mut others = of_some(&[&functions[..position], &functions[position + 1..]].concat());
            others.insert(position, Err(reason));
            others
        }
        None => functions.chunks(functions.len().div_ceil(2)).flat_map(of_some).collect(),
    })
}

/// The verdict that a proof gives by itself.
pub(super) fn verdict_of(
    compilation: Compilation,
    question: Question,
    proof: Result<Proof, Reason>,
    runner: &mut Runner,
) -> Result<Run> {
    let inconclusive = |reason| Run::new(compilation.strategy, Verdict::Inconclusive(reason));
    match proof {
        Err(reason) => Ok(inconclusive(reason)),
        Ok(proof) => weigh(compilation, question, inconclusive(Reason::NotProved(proof.to_string())), proof, runner),
    }
}

/// What `run` and `proof` say together.
pub(super) fn weigh(
    compilation: Compilation,
    question: Question,
    mut run: Run,
    mut proof: Proof,
    runner: &mut Runner,
) -> Result<Run> {
    match (&proof, &run.verdict) {
        // The user who gives a launch wants to know of that launch.
        (Proof::Proved { .. }, Verdict::Inconclusive(Reason::Undefined(_))) if question.inputs.launch.is_some() => {}
        // The rule that the input breaks explains the lead.
        (Proof::Lead { .. }, Verdict::Inconclusive(Reason::Unfair { .. })) => {}
        (Proof::Proved { .. }, Verdict::Inconclusive(reason)) if is_lack_of_a_run(reason) => {
            if !matches!(reason, Reason::NotProved(_)) {
                run.notes.push(format!("no run counts, so other stages are not checked: {reason}"));
            }
            run.verdict = Verdict::Clean { compared: 0, dropped: 0 };
        }
        (Proof::Lead { .. }, Verdict::Clean { .. } | Verdict::Inconclusive(_)) => {
            match confirm(compilation, question, runner)? {
                Some(confirmed) => run = confirmed,
                None => {
                    proof = proof::located(compilation, question.function, proof);
                    run.verdict = Verdict::Inconclusive(Reason::Lead(proof.to_string()));
                }
            }
        }
        _ => {}
    }
    run.proof = Some(proof);
    Ok(run)
}

/// A run with wrong code, if a long search finds an input for that.
pub(crate) fn confirm(compilation: Compilation, question: Question, runner: &mut Runner) -> Result<Option<Run>> {
    if compilation.unit.is_outline {
        return Ok(None);
    }
    let inputs = question.inputs.for_lead();
    let run = compilation.run_alone(Question::new(question.function, &inputs, Depth::Verdict), runner)?;
    Ok(run.failure().is_some_and(|failure| failure.kind.is_wrong_code()).then_some(run))
}

/// Whether the reason says only that no run could be compared. Others say that something is amiss besides.
pub(super) fn is_lack_of_a_run(reason: &Reason) -> bool {
    match reason {
        Reason::Unsupported(_) => reason.decline().is_none(),
        Reason::Undefined(_) | Reason::Limit(_) | Reason::NothingObserved | Reason::TooLittleRan(_) => true,
        Reason::Unfair { .. } | Reason::NotProved(_) => true,
        _ => false,
    }
}
